import { describe, expect, test } from "vitest";
import { bash, codes, sandbox } from "../../support/sandbox.js";

describe("filters", () => {
  const edit = (file_path) => ({ tool_name: "Edit", tool_input: { file_path } });
  test.each([
    [{ matcher: "Edit|Bash" }, bash("ls"), true],
    [{ matcher: "Ba.*" }, bash("ls"), true],
    [{ matcher: "Ba" }, bash("ls"), false],
    [{ matcher: "bash" }, bash("ls"), false],
    [{ matcher: "*" }, {}, true],
    [{ matcher: ".*" }, {}, false],
    [{ files: "**/.env*" }, edit("deep/er/.env.local"), true],
    [{ files: "**/.env*" }, edit("/elsewhere/.env"), true],
    [{ files: "src/*.ts" }, edit("lib/../src/a.ts"), true],
    [{ files: "secret.txt" }, edit("link"), true],
    [{ files: ["src/**", "!**/*.md"] }, edit("src/a.md"), false],
    [{ files: "**" }, bash("ls"), false],
    [{ if: "Bash(git push *)" }, bash("cd x && FOO=1 git push"), true],
    [{ if: "Bash(git push:*)" }, bash("git pushed"), false],
    [{ if: "Bash(git push *)" }, bash('echo "$(git push)"'), true],
    [{ if: "Bash(git push *)" }, bash("echo `git push`"), true],
    [{ if: "Bash(git push * -f)" }, bash("cd x && git push $(git remote) -f"), true],
    [{ if: "Bash(git push *)" }, bash("sudo -u ci timeout 5 /usr/bin/git push"), true],
    [{ if: "Bash(git push *)" }, bash("bash -lc 'cd x; git push'"), true],
    [{ if: "Bash(git push *)" }, bash("echo $(date)"), false],
    [{ if: "Bash(git push *)" }, bash("echo git push"), false],
    [{ if: "Bash(git push *)" }, bash("git commit -m \"$(cat <<'END'\nfix(a): it's done\nEND\n)\""), false],
    [{ if: "Edit(*.ts)" }, edit("src/a.ts"), true],
    [{ if: "Edit(*.ts)" }, bash("ls"), false],
    [{ condition: 'tool_input.command.contains("rm")' }, bash("rm x"), true],
    [{ condition: 'tool_input.command.contains("rm")' }, edit("a"), false],
    [{ condition: "previous.returnCode == 0" }, bash("ls"), false],
    [{ hosts: "codex" }, bash("ls"), false],
    [{ hosts: "codex" }, { host: "codex" }, true],
    [{ hosts: "!codex" }, bash("ls"), true],
    [{ enabled: "false" }, bash("ls"), false],
  ])("%j on %j: %s", async (filter, payload, runs) => {
    const box = sandbox();
    await box.shell("touch secret.txt; ln -s secret.txt link");
    box.global({ hooks: { PreToolUse: { ...filter, answer: { decision: "deny" } } } });
    const response = await box.fire("PreToolUse", payload);
    expect([response.decision, codes(response)]).toEqual([runs ? "deny" : "none", []]);
  });

  test("`if` matches a command whose program is a substitution, so that the hook can judge it", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { if: "Bash(git push *)", command: "exit 2" } } });
    expect((await box.fire("PreToolUse", bash("$(which git) push"))).decision).toBe("deny");
  });

  test.each([
    [bash("git status"), "allow"],
    [bash("git status 'a;b' \"é c\" 2>&1 && git status -s"), "allow"],
    [bash("git status && rm -r build"), "none"],
    [bash("git status\nrm -r build"), "none"],
    [bash("git status & rm -r build"), "none"],
    [bash("git status # it's\nrm -r build # it's"), "none"],
    [bash('git status "$(rm -r build)"'), "none"],
    [bash("rm -r $(pwd)"), "none"],
    [bash("git status > notes.txt"), "none"],
    [bash("git status x2>&1out"), "none"],
    [bash("sudo git status"), "none"],
    [bash("GIT_DIR=x git status"), "none"],
    [edit("src/a.ts"), "allow"],
    [edit("src/link"), "none"],
  ])("a fixed allow on %j gives %s", async (payload, decision) => {
    const box = sandbox();
    await box.shell("mkdir src; touch secret.txt; ln -s ../secret.txt src/link");
    const answer = { decision: "allow" };
    box.global({
      hooks: {
        PreToolUse: [
          { if: "Bash(git status *)", answer },
          { files: "src/**", answer },
        ],
      },
    });
    expect((await box.fire("PreToolUse", payload)).decision).toBe(decision);
  });

  test("a condition that cannot be evaluated is a failure", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { condition: "tool_name + 1 > 2", command: "true" } } });
    expect(codes(await box.fire("PreToolUse", bash("ls")))).toEqual(["condition"]);
  });
});
