import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, codes, sandbox, says, statuses } from "../../support/sandbox.js";

const DENY = { decision: "deny", reason: "Generated" };
const guarding = (...hooks) => ({ hooks: { "before-tool-call": hooks } });
const write = (file_path) => ({ tool_name: "Write", tool_input: { file_path, content: "" } });

async function monorepo(hook = { id: "generated", writes: "src/**", answer: DENY }) {
  const box = sandbox();
  box.write("packages/a/src/old.ts", "");
  box.write("packages/b/src/old.ts", "");
  await box.workspace(guarding(hook), "packages/a");
  const decisionOn = async (payload, cwd = ".") => (await box.fire("before-tool-call", payload, { cwd })).decision;
  return { box, decisionOn };
}

describe("a workspace that the agent stands outside of", () => {
  test("judges a file tool, from a parent or a sibling folder and through links", async () => {
    const { box, decisionOn } = await monorepo({ files: "src/**", answer: DENY });
    symlinkSync(box.path("packages/a/src/new.ts"), box.path("dangling"));
    symlinkSync(box.home, box.path("packages/a/src/out"));
    expect(await decisionOn(write("packages/a/src/x.ts"))).toBe("deny");
    expect(await decisionOn(write(box.path("packages/a/src/new/deep/x.ts")))).toBe("deny");
    expect(await decisionOn(write("../a/src/x.ts"), "packages/b")).toBe("deny");
    expect(await decisionOn(write("dangling"))).toBe("deny");
    expect(await decisionOn(write("packages/a/src/out/x.ts"))).toBe("deny");
    expect(await decisionOn(write("packages/a/README.md"))).toBe("none");
    expect(await decisionOn(write("packages/b/src/x.ts"))).toBe("none");
    expect(await decisionOn(write("src/x.ts"))).toBe("none");
  });

  test.each([
    ["echo x > packages/a/src/x.ts", ".", "deny"],
    ["cd packages && cd a && touch src/x.ts", ".", "deny"],
    ["rm packages/*/src/old.ts", ".", "deny"],
    ["rm -rf packages", ".", "deny"],
    ["cp src/old.ts ../a/src/", "packages/b", "deny"],
    ["cat packages/a/src/old.ts", ".", "none"],
    ["touch src/x.ts", "packages/b", "none"],
  ])("judges `%s` from %s: %s", async (command, cwd, decision) => {
    expect(await (await monorepo()).decisionOn(bash(command), cwd)).toBe(decision);
  });

  test("has no say in a call that stays out of it", async () => {
    const { decisionOn } = await monorepo({ runs: "git push", answer: DENY });
    expect(await decisionOn(bash("git push"))).toBe("none");
    expect(await decisionOn(bash("cd packages/a && git push"))).toBe("deny");
  });

  test("judges only its own files of a patch", async () => {
    const { box } = await monorepo({ id: "seen", command: 'echo "$HOOKRUN_FILE" >> seen' });
    const files = ["packages/b/x.ts", "packages/a/y.ts"].map((file) => `*** Add File: ${file}\n+x\n`).join("");
    const tool_input = { command: `*** Begin Patch\n${files}*** End Patch` };
    const input = JSON.stringify({ cwd: box.project, tool_name: "apply_patch", tool_input });
    await box.run(["fire", "PreToolUse", "--agent", "codex"], { input });
    expect(box.read("packages/a/seen")).toBe(`${box.path("packages/a/y.ts")}\n`);
  });

  test("approves nothing", async () => {
    const { box } = await monorepo({ id: "lenient", command: says({ decision: "allow" }) });
    const response = await box.fire("before-tool-call", bash("cat packages/a/src/old.ts; touch ~/x"));
    expect([response.decision, statuses(response)]).toEqual(["none", { lenient: "ok" }]);
  });

  test("is found in a worktree, and when it is trusted after another", async () => {
    const { box, decisionOn } = await monorepo();
    expect(await decisionOn(bash("rm -rf packages/b"))).toBe("none");
    await box.workspace(guarding({ writes: "src/**", answer: DENY }), "packages/b");
    expect(await decisionOn(bash("rm -rf packages/b"))).toBe("deny");
    await box.shell(
      "git init -q && git add -A && git -c user.name=t -c user.email=t@t.test commit -qm x && git worktree add -q ../tree",
    );
    expect(await decisionOn(write("packages/a/src/x.ts"), "../tree")).toBe("deny");
    expect(await decisionOn(bash("rm -rf packages"), "../tree")).toBe("deny");
  });

  test("runs nothing until it is trusted, and both the call and doctor say so", async () => {
    const box = sandbox();
    box.write("packages/a/.hookrun/config.json", guarding({ command: "touch ran" }));
    const response = await box.fire("before-tool-call", write("packages/a/src/x.ts"));
    expect([codes(response), box.exists("packages/a/ran")]).toEqual([["untrusted"], false]);
    expect((await box.json(["doctor"])).findings).toContainEqual(
      expect.objectContaining({ level: "warning", message: expect.stringMatching(/packages\/a.* is not trusted/) }),
    );
    for (const command of ["list", "validate", "trust"]) {
      const { stdout, stderr } = await box.run([command]);
      expect(stdout + stderr).toMatch(/There is one in \S*packages\/a/);
    }
  });
});

describe("--config with an agent's settings", () => {
  const settings = {
    permissions: {},
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: 'pwd; echo "$CLAUDE_PROJECT_DIR"' }] }] },
  };

  test.each([
    ["the project's", (box) => box.path(".claude/settings.json")],
    ["the user's", (box) => join(box.home, ".claude", "settings.json")],
  ])("runs %s hooks in the project", async (_, fileIn) => {
    const box = sandbox();
    const { context } = await box.fire("session-start", {}, { args: ["--config", box.write(fileIn(box), settings)] });
    expect(context[0].text).toBe(`${box.project}\n${box.project}`);
  });
});
