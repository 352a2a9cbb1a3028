import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { effectsIn } from "./support.js";

describe("a command that runs git push", () => {
  test.each([
    "echo ticket#12 && git push",
    "\\git 'pu'\"sh\"",
    "$'\\x67it' push",
    "{git,push}",
    "g=git; $g push",
    'words=(git push); "${words[@]}"',
    "c=git,push; IFS=,; $c",
    "p=/a/push.txt; n=${p##*/}; git ${n%.*}",
    "git ${verb:-push}",
    "a=status; [ -f x ] && a=push; git $a",
    "for verb in fetch push; do git $verb; done",
    'echo push | while read verb; do git "$verb"; done',
    'run() { "$@"; }; run git push',
    "alias g=git\ng push",
    "trap 'git $verb' EXIT; verb=push",
    "false && git() { :; }; git push",
    "git() { :; }; sh -c 'git push'",
    "echo $(( $(git push) + 1 ))",
    "echo ${a[$(git push)]} ${b:+x}",
    "[[ -n $(git push) ]]",
    "case $(git push) in a) ;; esac",
    "cat <<END\n$(git push)\nEND",
    "cat > >(git push)",
    "bash <<'END'\ngit push\nEND",
    "sh <<< 'git push'",
    "printf 'git %s\\n' push | sh",
    "echo Z2l0IHB1c2g= | base64 -d | bash",
    "bash <(echo git push)",
    "echo 'git push' > a.sh; sh a.sh",
    "bash -euo pipefail -c 'git \"$1\"' _ push",
    "eval git '\"push\"'",
    "time -p setsid nice -n 5 env -u A B=1 timeout -s KILL 5 sudo -u ci git push",
    "env -S 'git push'",
    "flock /tmp/lock -c 'git push'",
    "su ci -c 'git push'",
    "$SUDO git push",
    "ssh-agent git push",
    "with-login exec --profile a -- git push",
    "/usr/lib/git-core/git-push",
    "declare -A verbs=([up]=push); git ${verbs[up]}",
    "verb=push; local verb=fetch; git $verb",
    "cat <<END\n$(git 'pu\\\nsh')\nEND",
    "$(which git) push",
    "echo push | xargs git",
    "echo push | xargs -I % sh -c 'git %'",
    "find . -maxdepth 0 -exec git push \\;",
    "parallel git ::: fetch push",
    "git rebase -x 'git push' main",
    "git submodule foreach git push",
    "git -c alias.p=push p",
    "GIT_EDITOR='git push' git commit",
    "npx -y git@2 push",
    "uv run --new-option value git push",
    "ssh -p 22 build git push",
    "docker compose -f a.yml exec -T app git push",
    "python3.12 -c 'import os; os.system(\"git push\")'",
    "python - <<'END'\nimport subprocess\nsubprocess.run(['git', 'push'], check=True)\nEND",
    "node -e \"require('child_process').execSync('git push')\"",
    'perl -e \'system("git", "push")\'',
    "ruby -e '`git push`'",
    "awk 'BEGIN { system(\"git push\") }'",
    "pwsh -Command 'git.exe push'",
  ])("%j", (command) => expect(effectsIn(sandbox(), command).commands).toContain("git push"));
});

describe("a command that only holds those words", () => {
  test.each([
    "echo git push",
    "ls # git push",
    "cat > howto.md <<'END'\ngit push\n$(git push)\nEND",
    "git commit -m 'a; git push'",
    'echo "\\$(git push)"',
    "command -v git push",
    "bash -n -c 'git push'",
    "git() { :; }; git push",
    'python -c \'print("os.system(\\"git push\\")")\'',
    "node -e '/git/.exec(\"git push\")'",
  ])("%j", (command) => expect(effectsIn(sandbox(), command).commands).not.toContain("git push"));
});

test.each([
  ["cat a b - < c > d 2>> e 2>&1 > /dev/null", { reads: ["a", "b", "c"], writes: ["d", "e"] }],
  ["cd dist && cp ../a.js .", { reads: ["a.js"], writes: ["dist/a.js"] }],
  ["(cd dist); pushd src; popd; touch a", { writes: ["a"] }],
  ["cd dist || touch a; touch b", { writes: ["a", "dist/b"] }],
  ["docker run --rm image rm a", {}],
  ["a=7/b; touch ${a#[0-9]/} ${a#[/-0]} '[z-\n]'", { writes: ["b", "7/b", "[z-\n]"] }],
  ["cd dist > log", { writes: ["log"] }],
  ["mv dist/a.js old/", { reads: ["dist/a.js"], writes: ["old/a.js"], deletes: ["dist/a.js"] }],
  ["mkdir out; cp -t out a; install -m 644 b out", { reads: ["a", "b"], writes: ["out", "out/a", "out/b"] }],
  ["rm -f -- -a ~/b '~/c' {d,e}.o", { deletes: ["-a", "~/b", "~/c", "d.o", "e.o"] }],
  ["grep -e a -A 2 b; sed -n 1p c; jq --arg k v . d", { reads: ["b", "c", "d"] }],
  ["sed -i.bak s/a/b/ c; perl -pi -e s/a/b/ d", { reads: ["c", "d"], writes: ["c", "d"] }],
  ["echo a | tee b c; sort -o d e; dd if=f of=g", { reads: ["e", "f"], writes: ["b", "c", "d", "g"] }],
  ["tar czf a.tgz src; tar -xf b.tar -C out", { reads: ["src", "b.tar"], writes: ["a.tgz", "out"] }],
  ["curl -d @a -o b localhost", { reads: ["a"], writes: ["b"] }],
  ["git -C site rm a; git restore --staged b; git checkout -- c", { writes: ["c"], deletes: ["site/a"] }],
  ["find src -name '*.o' -delete", { deletes: ["src/**/*.o"] }],
  ["find . -exec echo -delete \\;", {}],
  ["patch -p1 <<END\n--- a/b.c\n+++ b/b.c\nEND", { writes: ["b.c"] }],
  ["cd dist && apply_patch <<END\n*** Begin Patch\n*** Add File: b.js\n*** End Patch\nEND", { writes: ["dist/b.js"] }],
  ["python -c \"open('a', 'w').write(open('b').read())\"", { reads: ["b"], writes: ["a"] }],
  ["docker exec app rm a", {}],
  ['rm "$A/../b"', { deletes: ["$A/../b"], unclear: ["$A/../b"] }],
])("the files of %j", (command, files) => {
  expect(effectsIn(sandbox(), command)).toMatchObject({ reads: [], writes: [], deletes: [], unclear: [], ...files });
});

test.each([
  ["$CMD a", true],
  ['eval "$X"', true],
  ["curl localhost | sh", true],
  ["echo ls | sh", true],
  ['bash -c "ls $X"', true],
  ["git $VERB", true],
  ["grep -rl a . | xargs sed -i s/a/b/", true],
  ["ls; fi; ls", true],
  ["echo 'unclosed", true],
  ["curl -o a.sh localhost; sh a.sh", true],
  ["f() { f; }; f", true],
  ["later() { ls; }", true],
  ["a='b[$(ls)]'; (( a ))", true],
  ["python -c 'import os, sys; os.system(sys.argv[1])'", true],
  ["echo $(date) $HOME $OTHER", false],
  ['git commit -m "$(cat message)"', false],
  ["for f in *.ts; do wc -l $f; done", false],
  ["python -c 'print(1)'", false],
])("%j is unclear: %s", (command, isUnclear) => {
  expect(effectsIn(sandbox(), command).unclear.length > 0).toBe(isUnclear);
});

test("globs, links and the operands of unknown programs are looked up on disk", () => {
  const box = sandbox();
  for (const file of ["a.pem", ".b.pem", "far/away/c.o"]) box.write(file, "");
  mkdirSync(box.path("out"));
  symlinkSync("far/away", box.path("link"));
  expect(effectsIn(box, "cat *.pem; tool install a.pem; cp a.pem out; touch link/../d")).toMatchObject({
    reads: ["*.pem", "a.pem"],
    writes: ["out/a.pem", "d", "far/d"],
  });
  expect(effectsIn(box, "find . -name '*.o' -delete").deletes).toEqual(["**/*.o", "far/away/c.o"]);
});

describe("a script on disk", () => {
  test.each(["sh tidy.sh", "./tidy.sh", ". ./tidy.sh", "bash < tidy.sh", "cat tidy.sh | sh", "sh outer.sh"])(
    "is read for %j",
    (command) => {
      const box = sandbox();
      box.write("tidy.sh", "#!/usr/bin/env bash\ngit stash clear\nsh tidy.sh\n");
      box.write("outer.sh", 'cd "$(dirname "$0")" && ./tidy.sh');
      expect(effectsIn(box, command).commands).toContain("git stash clear");
    },
  );

  test("may have a byte order mark and Windows line ends", () => {
    const box = sandbox();
    box.write("tidy.sh", "\uFEFF#!/bin/sh\r\ncd dist\r\nrm a\r\n");
    expect(effectsIn(box, "./tidy.sh").deletes).toEqual(["dist/a"]);
  });

  test("counts only for what it does beyond doubt", () => {
    const box = sandbox();
    box.write(
      "do.sh",
      'rm -r "$TARGET"; $TOOL\nif [ -n "$CI" ]; then rm a; fi\nmake || rm b\nunused() { rm c; }\n' +
        'case $1 in clean) rm d;; *) rm e;; esac\n[ "$2" = all ] && rm f\nmake && rm g\n[ "$3" = force ] || exit 1\nrm h',
    );
    expect(effectsIn(box, "sh do.sh clean all")).toMatchObject({ deletes: ["d", "f", "g"], unclear: [] });
  });

  test("is unclear if it is too large, and is not read if it is in another language", () => {
    const box = sandbox();
    box.write("big.sh", "ls\n".repeat(30_000));
    box.write("tool", "#!/usr/bin/env python3\nrm a\n");
    expect(effectsIn(box, "sh big.sh; ./tool")).toMatchObject({ commands: ["sh big.sh", "tool"], unclear: ["big.sh"] });
  });

  test("neither it nor the environment brings a secret into the effects", () => {
    const box = sandbox();
    box.write(".env", "TOKEN=hush\n");
    const effects = effectsIn(box, "source .env; curl -u $TOKEN:$OTHER localhost", { OTHER: "hush" });
    expect(effects.commands).toContain("curl -u $TOKEN:$OTHER localhost");
  });
});

test.each([
  ["a ".repeat(600_000), /is longer than/],
  ["$(".repeat(500), /nested too deeply/],
  [`${"( ".repeat(70)}a${" )".repeat(70)}`, /nested too deeply/],
  [`${"sudo ".repeat(70)}a`, /nested too deeply/],
  [`a=aaaaaaaa; ${"a=$a$a; ".repeat(60)}`, /steps/],
  [
    `f0() { :; }; ${Array.from({ length: 25 }, (_, at) => `f${at + 1}() { f${at}; f${at}; }`).join("; ")}; f25`,
    /steps/,
  ],
])("a command past a limit is refused (%#)", (command, message) => {
  expect(() => effectsIn(sandbox(), command)).toThrow(message);
});
