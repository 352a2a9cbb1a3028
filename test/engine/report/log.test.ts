import { describe, expect, test } from "vitest";
import { bash, sandbox } from "../../support/sandbox.js";

describe("the log", () => {
  test("has the call and each outcome, and none of their text", async () => {
    const box = sandbox();
    box.global({
      hooks: {
        PreToolUse: [
          { id: "a", command: "echo SECRET >&2; exit 1" },
          { id: "b", command: "echo SECRET >&2; exit 2", env: { K: "SECRET" } },
        ],
      },
    });
    const { run_id } = await box.fire("PreToolUse", bash("SECRET"));
    expect(box.log()).toMatchObject([
      { run_id, type: "hook", hook: "a", status: "failed", exit_code: 1 },
      { run_id, type: "hook", hook: "b", decision: "deny" },
      { run_id, type: "call", event: "before-tool-call", decision: "deny" },
    ]);
    expect(JSON.stringify(box.log())).not.toContain("SECRET");
  });

  test.each([
    ["debug", ["true", "false", "filtered", undefined]],
    ["error", ["false"]],
    ["silent", []],
  ])("at logLevel %s holds %j", async (logLevel, hooks) => {
    const box = sandbox();
    box.global({
      hookSettings: { logLevel },
      hooks: { stop: ["true", "false", { id: "filtered", command: "true", hosts: "pi" }] },
    });
    await box.fire("stop");
    expect(box.log().map(({ hook }) => hook)).toEqual(hooks);
  });
});

describe("a critical hook that is switched off is logged, with the cause", () => {
  const guard = { id: "guard", command: "exit 2", critical: true };
  const hooks = { PreToolUse: [guard, { id: "other", command: "true", enabled: false }] };
  test.each([
    ["HOOKRUN_DISABLE", (box) => box.global({ hooks }), { HOOKRUN_DISABLE: "1" }],
    ["hookrun disable", (box) => box.global({ hooks }) && box.run(["disable", "guard", "--yes"])],
    ["enabled is false", (box) => box.global({ hooks: { PreToolUse: { ...guard, enabled: false } } })],
    ["its layer has", (box) => box.global({ hookSettings: { enabled: false, logLevel: "error" }, hooks })],
    ["its layer has", (box) => box.global({ hookSettings: { enabled: false } }) && box.workspace({ hooks })],
    [
      "its plugin has",
      (box) =>
        box.write(".hookrun/plugins/p/hookrun.yaml", { hooks }) &&
        box.workspace({ plugins: { entries: { p: { enabled: false } } } }),
    ],
  ])("%s", async (cause, prepare, env = {}) => {
    const box = sandbox();
    await prepare(box);
    expect((await box.fire("PreToolUse", bash("ls"), { env })).decision).toBe("none");
    const { stdout } = await box.run(["logs"]);
    expect(stdout).toMatch(new RegExp(`guard +skipped .*${cause}`));
    expect(stdout).not.toContain("other");
  });
});
