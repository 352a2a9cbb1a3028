import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, samplePayload, sandbox, says } from "../../support/sandbox.js";

const RECORD = { hookSettings: { record: true } };
const refuses = (word, id = "guard") => ({
  id,
  command: `if grep -q '${word}'; then echo 'no ${word}' >&2; exit 2; fi`,
});
const replay = async (box, args = [], options = {}) => {
  const { stdout, exitCode } = await box.run(["replay", "--json", ...args], options);
  return { ...JSON.parse(stdout), exitCode };
};
const snapshot = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).mtimeMs]);

test("only the global config turns recording on; it is private, bounded and can be cleared", async () => {
  const box = sandbox();
  const file = join(box.state, "recordings", "current.jsonl");
  await box.workspace(RECORD);
  await box.fire("PreToolUse", bash("ls"));
  expect(box.exists(file)).toBe(false);

  box.global(RECORD);
  const { run_id } = await box.fire("PreToolUse", bash("ls"));
  await box.fire("PreToolUse", bash("x".repeat(2e6)));
  expect(JSON.parse((await box.run(["logs", run_id, "--payload"])).stdout)).toEqual(bash("ls"));
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(statSync(file).size).toBeLessThan(2000);
  expect(await replay(box)).toMatchObject({ replayed: 1, changes: [], left_out: { too_large: 1 } });

  await box.run(["replay", "--clear"]);
  expect(await replay(box, ["--check"])).toMatchObject({ replayed: 0, exitCode: 1 });
});

test("shows the decisions that an edit changes, once it is approved or with --trust", async () => {
  const box = sandbox();
  box.global(RECORD);
  await box.workspace({ hooks: { PreToolUse: refuses("curl") } });
  for (const command of ["curl x", "git push", "git status"]) await box.fire("PreToolUse", bash(command));
  box.write(".hookrun/config.json", { hooks: { PreToolUse: refuses("push") } });

  const unapproved = [{ message: expect.stringContaining("hookrun trust"), calls: 3 }];
  expect(await replay(box, ["--check"])).toMatchObject({ replayed: 3, changes: [], warnings: unapproved, exitCode: 0 });
  expect(await replay(box, ["--trust", "--check"])).toMatchObject({
    exitCode: 1,
    changes: [
      { subject: "Bash: curl x", before: "deny", after: "none" },
      { subject: "Bash: git push", before: "none", after: "deny", reason: "no push", hooks: ["guard"] },
    ],
  });
  expect((await box.run(["replay", "--trust"])).stdout).toMatch(
    /none +→ deny.*\n {2}Bash: git push\n {2}guard: no push/,
  );
});

test("runs no observer or background hook, and neither it nor a nested call touches live state", async () => {
  const box = sandbox();
  box.global(RECORD);
  await box.fire("PreToolUse", { ...bash("rm x"), session_id: "s" });
  await box.fire("session-end");
  await box.workspace({
    hooks: {
      PreToolUse: [
        { command: "touch observer", output: "ignore" },
        { command: "touch background", execution: "non-blocking" },
        { command: "hookrun fire vetting >/dev/null", timeout: 60 },
      ],
      vetting: { ...refuses("rm x"), timeout: 60 },
      "session-end": "touch ended",
      commands: [{ command: "touch", args: ["sink"], events: ["before-tool-call"] }],
    },
  });
  const before = snapshot(box.state);
  const result = await replay(box, [], { env: { TMPDIR: box.bin } });
  expect(result).toMatchObject({ replayed: 1, changes: [{ after: "deny" }], left_out: { no_decision: 1 } });
  expect(snapshot(box.state)).toEqual(before);
  expect(readdirSync(box.project)).toEqual([".hookrun"]);
  expect(readdirSync(box.bin)).toEqual(["hookrun"]);
});

test("keeps to this project unless told, and a session replays in order", async () => {
  const box = sandbox();
  box.global({ hookSettings: { record: true, maxStopBlocks: 1 }, hooks: { stop: says({ decision: "deny" }) } });
  box.write("../other/file", "");
  const decisions = [];
  for (const cwd of [".", ".", "../other"])
    decisions.push((await box.fire("stop", { session_id: cwd }, { cwd })).decision);
  expect(decisions).toEqual(["deny", "none", "deny"]);
  expect(await replay(box)).toMatchObject({ replayed: 2, changes: [], left_out: { other_projects: 1 } });
  expect(await replay(box, ["--all"])).toMatchObject({ replayed: 3, changes: [] });
  box.write("draft.yaml", "hooks: {}\n");
  expect((await replay(box, ["--config", "draft.yaml"])).changes).toMatchObject([{ before: "deny", after: "none" }]);
  box.write("draft.yaml", "hooks: [\n");
  expect(await replay(box, ["--config", "draft.yaml"])).toMatchObject({
    changes: [],
    errors: [{ calls: 2 }],
    exitCode: 1,
  });
});

test("a call is replayed as its agent's, with its parts and what that agent can do", async () => {
  const box = sandbox();
  const asks = { id: "asks", hosts: ["codex"], matcher: "Bash", answer: { decision: "ask" } };
  box.global({ ...RECORD, hooks: { PreToolUse: asks } });
  const patch = "*** Begin Patch\n*** Add File: a.txt\n+a\n*** Add File: .env\n+b\n*** End Patch\n";
  for (const changes of [{}, { tool_name: "apply_patch", tool_input: { command: patch } }]) {
    const input = JSON.stringify({ ...samplePayload("codex", "PreToolUse.shell"), cwd: box.project, ...changes });
    await box.run(["fire", "PreToolUse", "--agent", "codex"], { input });
  }
  expect(box.log().filter(({ type }) => type === "call")).toMatchObject([{ decision: "deny" }, { decision: "none" }]);
  box.global({ hooks: { PreToolUse: [asks, { id: "secrets", files: "**/.env", answer: { decision: "deny" } }] } });
  expect(await replay(box, ["--agent", "codex"])).toMatchObject({
    replayed: 2,
    changes: [{ before: "none", after: "deny", hooks: ["secrets"] }],
  });
});
