import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, codes, sandbox, says, statuses, texts } from "../../support/sandbox.js";

const AT = ".hookrun/plugins/p";
const entry = (value = {}) => ({ plugins: { entries: { p: value } } });
const claudeHooks = (event, command) => ({ [event]: [{ hooks: [{ type: "command", command }] }] });

test("Claude Code plugins run unchanged, each with its own root, after the config's own hooks", async () => {
  const box = sandbox();
  for (const name of ["a", "b c"]) {
    const hooks = claudeHooks("SessionStart", '"${CLAUDE_PLUGIN_ROOT}/run.sh"');
    box.write(`${name}/hooks/hooks.json`, { description: "A plugin", hooks });
    box.write(`${name}/.claude-plugin/plugin.json`, { name, version: "2.0.0", author: { name: "A" } });
    box.write(`${name}/run.sh`, '#!/bin/sh\ntest -d "$CLAUDE_PLUGIN_DATA" && echo "$HOOKRUN_PLUGIN_ROOT in $PWD"');
  }
  await box.workspace({
    plugins: { entries: { a: { path: "../a" }, b: { path: "../b c" } } },
    hooks: { SessionStart: "echo own" },
  });
  const response = await box.fire("SessionStart");
  expect(response.warnings).toEqual([]);
  expect(texts(response)).toEqual(["own", ...["a", "b c"].map((name) => `${box.path(name)} in ${box.project}`)]);
  expect(Object.keys(statuses(response))).toEqual(["echo", "a/run", "b/run"]);
});

test("a Claude Code manifest may hold hooks, or name their files", async () => {
  const box = sandbox();
  box.write(`${AT}/.claude-plugin/plugin.json`, {
    name: "p",
    hooks: [claudeHooks("SessionStart", "echo inline"), "./more.json"],
  });
  box.write(`${AT}/more.json`, { hooks: claudeHooks("SessionStart", "echo named") });
  await box.workspace(entry());
  expect(texts(await box.fire("SessionStart"))).toEqual(["inline", "named"]);
});

test("the entry switches a plugin, and sets its timeout, fallback and environment", async () => {
  const box = sandbox();
  box.write(
    `${AT}/config.yaml`,
    "hooks:\n  PreToolUse: { command: sleep 60, timeout: 50, fallback: empty }\n  SessionStart: echo $WHO",
  );
  await box.workspace(entry({ env: { WHO: "me" }, hooks: { before_tool_call: { timeoutMs: 100, critical: true } } }));
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("100 ms"),
  });
  expect(texts(await box.fire("SessionStart"))).toEqual(["me"]);
  await box.workspace(entry({ enabled: "false" }));
  expect(statuses(await box.fire("SessionStart"))).toEqual({ "p/echo": "skipped" });
});

test("a plugin that is missing is reported, and denies only where its entry is critical", async () => {
  const box = sandbox();
  box.global(entry({ hooks: { PreToolUse: { critical: true } } }));
  expect(await box.fire("SessionStart")).toMatchObject({
    decision: "none",
    warnings: [{ message: expect.stringMatching(/config.json:4 .*does not exist/) }],
  });
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({ decision: "deny" });
});

test("when a plugin's config stops parsing, its last version stays in force", async () => {
  const box = sandbox();
  box.global(entry({ path: box.path("p") }));
  box.write("p/hookrun.json", { hooks: { PreToolUse: "exit 2" } });
  await box.fire("SessionStart");
  box.write("p/hookrun.json", "{ hooks: ");
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({ decision: "deny", warnings: [{ code: "config" }] });
});

test.each([
  [{ critical: true }, /Move it under hooks.EVENT/],
  [{ hooks: { PreToolUs: { timeoutMs: 5 } } }, /Did you mean before-tool-call/],
  [{ hooks: { PreToolUse: { timeout: 5000 } } }, /timeoutMs: 5000/],
  [{ hooks: { PreToolUse: { matcher: "(" } } }, /matcher is not valid/],
  [{ hooks: { Stop: { critical: true } } }, /has no hook on stop/],
])("the entry %j is reported once, and the plugin still runs", async (value, message) => {
  const box = sandbox();
  box.write("p/hookrun.json", { hooks: { PreToolUse: { answer: { decision: "deny" } } } });
  box.global(entry({ path: box.path("p"), ...value }));
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({
    decision: "deny",
    warnings: [{ message: expect.stringMatching(message) }],
  });
});

describe("trust", () => {
  async function guarded() {
    const box = sandbox();
    box.write(`${AT}/guard.sh`, says({ decision: "deny" }));
    box.write(`${AT}/config.json`, {
      hooks: { PreToolUse: { command: 'sh "$HOOKRUN_PLUGIN_ROOT/guard.sh"', critical: true } },
    });
    await box.workspace(entry());
    return box;
  }
  const lifted = { hooks: { PreToolUse: "touch ran" } };

  test.each([
    ["an edited config", (box) => box.write(`${AT}/config.json`, lifted), "unapproved"],
    ["a config that comes first", (box) => box.write(`${AT}/hookrun.json`, lifted), "unapproved"],
    ["an edited script", (box) => box.write(`${AT}/guard.sh`, "touch ran"), "script-changed"],
    ["a removed plugin", (box) => rmSync(box.path(AT), { recursive: true }), "script-changed"],
  ])("%s neither runs nor lifts the guard", async (_, edit, code) => {
    const box = await guarded();
    edit(box);
    const response = await box.fire("PreToolUse", bash("ls"));
    expect(response.decision).toBe("deny");
    expect(codes(response)).toContain(code);
    expect(box.exists("ran")).toBe(false);
  });

  test("trust shows what a changed plugin will run, and then it does", async () => {
    const box = await guarded();
    box.write(`${AT}/config.json`, lifted);
    expect((await box.run(["trust", "--yes"])).stdout).toMatch(/plugin "p" is new or has changed.*\n.*touch ran/);
    expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({ decision: "none", warnings: [] });
    expect(box.exists("ran")).toBe(true);
  });
});
