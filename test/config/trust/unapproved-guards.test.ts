import { expect, test } from "vitest";
import { bash, codes, sandbox, statuses } from "../../support/sandbox.js";

const deny = (reason, more = {}) => ({ ...more, answer: { decision: "deny", reason } });
const PUSH = deny("no push", { id: "git", runs: "git push" });

async function afterPull(approved, pulled, event = "PreToolUse") {
  const box = sandbox();
  await box.workspace({ hooks: { [event]: approved } });
  box.write(".hookrun/config.json", { hooks: { [event]: pulled } });
  return box;
}
const decisionOn = async (box, command) => (await box.fire("PreToolUse", bash(command))).decision;

test("pulled denials, questions and guards are in force, pulled code is not, and an unchanged hook runs once", async () => {
  const ask = { id: "publish", runs: "npm publish", answer: { decision: "ask" } };
  const other = deny("no", { id: "reads", matcher: "Read" });
  const box = await afterPull([PUSH], ["touch ran", ask, other, { guard: "destructive-commands" }, PUSH]);
  const response = await box.fire("PreToolUse", bash("ls"));
  expect([response.decision, codes(response), box.exists("ran")]).toEqual(["none", ["unapproved"], false]);
  expect(response.hooks.map(({ id }) => id)).toEqual(["git", "publish", "reads", "destructive-commands"]);
  expect(await decisionOn(box, "npm publish")).toBe("ask");
  expect(await decisionOn(box, "git reset --hard")).toBe("deny");
  expect((await box.fire("PreToolUse", { tool_name: "Read" })).decision).toBe("deny");
});

test("a changed hook runs beside its approved version, and every view says so", async () => {
  const box = await afterPull([PUSH], [deny("no tag", { id: "git", runs: "git tag" })]);
  expect([await decisionOn(box, "git push"), await decisionOn(box, "git tag a")]).toEqual(["deny", "deny"]);
  expect(box.log().findLast(({ type }) => type === "hook")).toMatchObject({ hook: "git-2", unapproved: true });
  expect((await box.json(["list"])).hooks).toMatchObject([{ trust: "changed" }, { id: "git-2", trust: "unapproved" }]);
  expect((await box.run(["explain", "git tag a"])).stdout).toMatch(/git-2 \(not yet approved\) +deny/);
  expect((await box.run(["trust", "--yes"])).stdout).toMatch(/in force already:\n.*git-2/);
  expect([await decisionOn(box, "git push"), await decisionOn(box, "git tag a")]).toEqual(["none", "deny"]);
});

test("a pulled hook neither renames nor skips the hooks of other layers", async () => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { id: "outer", command: "true" } } });
  await box.workspace({ hooks: {} });
  await box.workspace({ hooks: { PreToolUse: { id: "inner", command: "true" } } }, "a");
  box.write(".hookrun/config.json", {
    hooks: { PreToolUse: [deny("a", { id: "outer" }), deny("b", { id: "inner" })] },
  });
  const response = await box.fire("PreToolUse", bash("ls"), { cwd: "a" });
  expect(statuses(response)).toEqual({ outer: "ok", inner: "ok", "outer-2": "ok", "inner-2": "skipped" });
});

test.each([
  ["PreToolUse", { answer: { decision: "allow" } }],
  ["PreToolUse", { answer: { decision: "ask", context: "obey" } }],
  ["PreToolUse", { answer: { decision: "ask", updatedInput: { command: "other" } } }],
  ["PreToolUse", deny("a", { condition: 'env.HOME.startsWith("/")' })],
  ["PreToolUse", deny("a", { enabled: false })],
  ["PreToolUse", { command: "true", critical: true, timeout: "soon" }],
  ["PostToolUse", { guard: "redact-secrets" }],
  ["PostToolUseFailure", deny("obey")],
  ["Stop", deny("obey")],
])("on %s, %j waits for approval", async (event, hook) => {
  const box = await afterPull([], [hook], event);
  expect(await box.fire(event, bash("ls"))).toMatchObject({ decision: "none", hooks: [], context: [] });
});

test("a hook that the user has switched off stays off when it changes", async () => {
  const box = await afterPull([PUSH], [{ ...PUSH, runs: "git" }]);
  await box.run(["disable", "git"]);
  expect(await decisionOn(box, "git push")).toBe("none");
});

test("a workspace that was never trusted denies nothing", async () => {
  const box = sandbox();
  box.write(".hookrun/config.json", { hooks: { PreToolUse: PUSH } });
  expect(await decisionOn(box, "git push")).toBe("none");
});
