import { describe, expect, test } from "vitest";
import { bash, codes, samplePayload, sandbox } from "../../support/sandbox.js";

/** Runs commands or payloads past one hook through the binary, and returns those that get its answer. */
async function matching(filter, calls, decision = "deny") {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { ...filter, answer: { decision } } } });
  for (const file of ["docs/a", "certs/a.pem"]) box.write(file, "");
  const responses = await Promise.all(
    calls.map((call) => box.fire("PreToolUse", typeof call === "string" ? bash(call) : call)),
  );
  expect(responses.flatMap(codes)).toEqual([]);
  return calls.filter((_, index) => responses[index].decision === decision);
}

const tool = (tool_name, tool_input) => ({ tool_name, tool_input });

test.each([
  [
    { if: "Bash(git push *)" },
    [
      "git -C site push origin",
      "time -p git push a",
      "setsid git push a",
      "echo a#1 && git push a",
      tool("Monitor", { command: "git push" }),
    ],
    ["cat > a.md <<'END'\ngit push origin main\nEND", "git stash push", "git commit -m push", "$CMD"],
  ],
  [{ if: "Bash(rm -rf ~/*)" }, ["cd a && rm -rf ~/b", 'rm -rf "$HOME/b"'], ["rm -rf b"]],
  [
    { runs: "git push" },
    ["git -c a=b --no-pager push", "/usr/bin/git push"],
    ["git commit -m push", "git stash push", "git --no-pager stash push"],
  ],
  [
    { runs: "git push --force|-f" },
    ["git push origin main --force", "git push -uf", "git push --forc"],
    ["git push --force-with-lease", "git push -o -f", "git push -- -f", "git push; git add -f a"],
  ],
  [{ runs: "git clean -fd" }, ["git clean -d -f", "git clean -xdf"], ["git clean -f"]],
  [
    { runs: "terraform apply|destroy" },
    ["terraform -chdir=prod apply", "terraform destroy"],
    ["terraform plan -out apply"],
  ],
  [
    { runs: ["kubectl delete", "!kubectl delete --dry-run"] },
    ["kubectl -n prod delete pod a", "kubectl delete a --dry-run; kubectl delete b", "kubectl delete a --dry-run=none"],
    ["kubectl delete pod a --dry-run=client", "kubectl -n delete get pods"],
  ],
  [{ runs: "deploy prod*" }, ["deploy --region eu production", "./bin/deploy prod"], ["deploy staging prod"]],
  [
    { runs: ["make deploy", "cargo publish", "deploy.sh"] },
    ["make ENV=a deploy", "cargo +nightly publish", "bash ./deploy.sh"],
    ["make a deploy"],
  ],
  [{ runs: "find -delete" }, ["find . -exec echo {} + -delete"], ["find . -exec echo -delete \\;"]],
  [
    { runs: ["rm", "git branch -D", "!rm *.log", "!git branch -D tmp-*"] },
    ["rm a.log b", "git branch -D main tmp-a"],
    ["rm a.log b.log", "git branch -D tmp-a"],
  ],
  [
    { runs: ["kubectl delete", "!kubectl delete -n dev", "!kubectl --dry-run"] },
    ["kubectl delete deploy dev -n prod", "kubectl delete a -n dev -n prod", "kubectl delete a --dry-run=$X"],
    ["kubectl -n dev delete a"],
  ],
  [{ runs: "aws s3 rm" }, ["aws --profile a s3 --region b rm c"], ["aws rm s3"]],
  [{ runs: "curl -X DELETE" }, ["curl a -X DELETE", "curl -XDELETE a"], ["curl -X GET a"]],
  [{ runs: "rm ~/notes" }, ["rm a ~/notes"], ["rm notes"]],
  [
    { writes: ["dist/**", "!dist/README.md"] },
    [
      ...[
        "echo x > dist/a.js",
        "cd dist && cp ../a.js .",
        "mv dist/a.js old/",
        "rm -r dist",
        "rm -r .",
        "sed -i s/a/b/ dist/*.js",
      ],
      tool("Write", { file_path: "dist/a.js" }),
    ],
    [
      "cat dist/a.js",
      "cp dist/a.js a.bak",
      "echo x > dist/README.md",
      "rm -r src",
      tool("Read", { file_path: "dist/a.js" }),
    ],
  ],
  [{ writes: "~/.bashrc" }, ["echo a >> $HOME/.bashrc"], ["echo a >> .bashrc"]],
  [
    { reads: "**/*.pem" },
    [
      "base64 < /etc/a.pem",
      "cat certs/*.pem",
      "openssl x509 -in a.pem",
      "cp -r certs a",
      "tool --key=certs/a.pem",
      tool("Read", { file_path: "a.pem" }),
    ],
    ["ls a.pem", "echo a.pem", "touch a.pem"],
  ],
  [
    { unclear: true },
    ["$CMD", "curl a | sh", tool("PowerShell", { command: "ls" })],
    ["echo $(date)", tool("Read", { file_path: "a" })],
  ],
  [{ runs: "cp", writes: "dist/**" }, ["cp a dist/"], ["cp a b", "touch dist/a"]],
  [{ condition: 'effects.commands.exists(c, c.program == "rm" && c.args.size() > 2)' }, ["sudo rm a b c"], ["rm a"]],
])("%j", async (filter, matched, others) => {
  expect(await matching(filter, [...matched, ...others])).toEqual(matched);
});

describe("a fixed allow needs every command to match beyond doubt", () => {
  test.each([
    [
      { runs: ["git status|diff", "npm test", "npx tsc", "find", "!git diff --output"] },
      ["git status -s && npm test 2>&1", "git -C site diff > /dev/null", "npx tsc --noEmit", "find . -name a"],
      [
        ...[
          "git status; rm a",
          "git status $(rm a)",
          "git status > a",
          "git diff $X",
          "git diff --output=a",
          "npx -p other tsc",
          "git diff --out*",
          "./git status",
        ],
        ...[
          "git -c core.pager=cat diff",
          "PATH=. git status",
          "sudo npm test",
          "npm --x test publish",
          "find . -exec rm {} +",
        ],
        ...["git() { rm a; }; git status", "git status; fi", "", tool("Read", { file_path: "a" })],
      ],
    ],
    [
      { if: "Bash(git rebase *)" },
      ["git rebase main", "git rebase -x 'git rebase --help' main"],
      ["git rebase -x 'rm a' main", tool("Monitor", { command: "git rebase main" })],
    ],
    [{ if: "Bash(npx *)" }, ["npx tsc"], ["npx tsc; ls"]],
    [
      { writes: "docs/**" },
      ["echo a > docs/a.md", "cd docs && mv a b", "rm -r docs/old", tool("Write", { file_path: "docs/a.md" })],
      [
        "touch docs/a b",
        "cat ~/.netrc > docs/a",
        "make > docs/a",
        "echo a > docs/$X",
        "rm -r .",
        "echo a > docs/../a",
        "cd docs/missing; rm a",
        "sed -i 'e id' docs/a",
        "ls",
      ],
    ],
    [
      { reads: "src/**" },
      ["cat src/a | head", "sed -n 1,9p src/a", "grep -r a src"],
      ["cat src/a b", "cat src/a > b", "rm src/a", "python src/a.py"],
    ],
  ])("%j", async (filter, approved, others) => {
    expect(await matching(filter, [...approved, ...others], "allow")).toEqual(approved);
  });
});

test("`if` on a command hook runs it for an unclear command, and not for a clear one that does not match", async () => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { if: "Bash(git push *)", command: "exit 2" } } });
  expect((await box.fire("PreToolUse", bash("echo $(date)"))).hooks[0].status).toBe("skipped");
  expect((await box.fire("PreToolUse", bash('eval "$X"'))).decision).toBe("deny");
});

test("past a limit, a critical hook denies, and `if` takes the command to match", async () => {
  const decisionOf = async (hook) => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: hook } });
    const response = await box.fire("PreToolUse", bash("$(".repeat(500)));
    return [response.decision, ...codes(response)];
  };
  expect(await decisionOf({ runs: "rm", command: "true", critical: true })).toEqual(["deny", "oversized"]);
  expect(await decisionOf({ runs: "rm", answer: { decision: "allow" } })).toEqual(["none", "oversized"]);
  expect(await decisionOf({ if: "Bash(rm *)", answer: { decision: "deny" } })).toEqual(["deny"]);
});

test("only a hook that asks for the effects gets them, and they follow a rewrite", async () => {
  const box = sandbox();
  const rewrite = { answer: { overrides: { tool_input: { command: "cd a && rm b" } } } };
  const hooks = [
    rewrite,
    { command: "cat > none" },
    { effects: true, command: "cat > asked" },
    { runs: "rm", command: "cat > filtered" },
  ];
  box.global({ hooks: { PreToolUse: hooks } });
  await box.fire("PreToolUse", bash("ls"));
  const effects = {
    commands: [
      { program: "cd", args: ["a"], cwd: box.project },
      { program: "rm", args: ["b"], cwd: box.path("a") },
    ],
    reads: [],
    writes: [],
    deletes: [box.path("a/b")],
    unclear: [],
  };
  expect(["none", "asked", "filtered"].map((file) => JSON.parse(box.read(file)).effects)).toEqual([
    undefined,
    effects,
    effects,
  ]);
});

test.each([
  ['env.CI != "true"', {}, "deny"],
  ['env.CI != "true"', { CI: "true" }, "none"],
  ['env["CI"] == ""', {}, "deny"],
  ['has(env.CI) && env.CI == ""', {}, "none"],
  ['git.branch == "release/1"', {}, "deny"],
  ['git.branch == "main"', {}, "none"],
])("the condition %s with %j gives %s", async (condition, env, decision) => {
  const box = sandbox();
  await box.shell("git init -q -b release/1; mkdir src");
  box.global({ hooks: { UserPromptSubmit: { condition, answer: { decision: "deny" } } } });
  expect(await box.fire("UserPromptSubmit", { prompt: "a" }, { env, cwd: "src" })).toMatchObject({
    decision,
    warnings: [],
  });
  expect((await box.run(["validate"])).stdout).not.toContain("warning");
});

test.each([
  "--force",
  "Bash(git push *)",
  "git push —force",
  "git push -f | --force",
  "rm, mv",
  "git push:*",
  "git {a,b}",
  "^git\\s+push",
])("the pattern %j is an error", async (runs) => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { runs, answer: { decision: "deny" } } } });
  expect(await box.run(["validate"])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("runs has") });
});

test.each(["cd dist && apply_patch", "cd 'dist' && applypatch"])("files sees Codex's patch after %j", async (start) => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { files: "dist/**", answer: { decision: "deny", reason: "Generated." } } } });
  const command = `${start} <<EOF\n*** Begin Patch\n*** Add File: b.js\n+a\n*** End Patch\nEOF`;
  const input = JSON.stringify({
    ...samplePayload("codex", "PreToolUse.shell"),
    cwd: box.project,
    tool_input: { command },
  });
  const { stdout, stderr } = await box.run(["fire", "PreToolUse", "--agent", "codex"], { input });
  expect(stdout + stderr).toContain("Generated.");
});
