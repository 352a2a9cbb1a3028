import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, sandbox } from "../../support/sandbox.js";
import { fireAs, refusalIn } from "../support.js";

const SETTINGS = ".claude/settings.json";
const guard = { type: "command", command: "echo Off limits >&2; exit 2" };
const guarding = (matcher, more = {}, handler = guard) => ({
  hooks: { PreToolUse: [{ matcher, hooks: [handler] }], ...more },
});
const on = (native, handler, matcher) => guarding("Bash", { [native]: [{ matcher, hooks: [handler] }] });
const ALL = ["!claude-code", "!copilot", "!cursor"];
const BUT_COPILOT = ["!claude-code", "!cursor"];

test.each([
  ...[undefined, "*", "Edit|Write|MultiEdit", "^Bash$"].map((matcher) => [guarding(matcher), ALL]),
  [on("Stop", guard, ""), ALL],
  [on("TaskCompleted", { type: "prompt", prompt: "Done?" }), ALL],
  ...["", "Edit, Bash", "^Ba"].map((matcher) => [guarding(matcher), BUT_COPILOT]),
  [on("Notification", guard, ""), BUT_COPILOT],
  [on("Stop", { type: "prompt", prompt: "Done?" }), BUT_COPILOT],
  [on("Stop", { ...guard, timeout: "5" }), BUT_COPILOT],
  [on("PermissionRequest", { type: "http", url: "http://127.0.0.1:9/" }), BUT_COPILOT],
  [guarding("mcp__github__.*"), ["!claude-code"]],
  [guarding("Bash", {}, { type: "command", command: "sh", args: ["guard.sh"] }), ["!claude-code"]],
  [{ hooks: { PermissionRequest: [{ hooks: [guard] }] } }, ["!claude-code", "!copilot"]],
])("the copy of %j gets the hosts %j, once", async (settings, hosts) => {
  const box = sandbox();
  box.write(SETTINGS, settings);
  const imported = async () => (await box.run(["import", "claude-code"]), box.read(".hookrun/config.yaml"));
  expect(await imported()).toBe(await imported());
  const { hooks } = await box.json(["list"]);
  expect(hooks.find(({ event }) => /before-tool-call|permission-request/.test(event)).filters.hosts).toEqual(hosts);
});

async function afterImport(settings) {
  const box = sandbox();
  box.write(SETTINGS, settings);
  box.write(join(box.home, ".copilot/config.json"), { trustedFolders: [box.project] });
  const { stdout } = await box.shell(
    "mkdir sub; hookrun import claude-code; hookrun trust -y; hookrun install copilot claude-code",
  );
  const problems = async (agent, options) =>
    (await box.json(["doctor", agent], options)).findings.flatMap(({ level, message }) =>
      level === "ok" ? [] : `${level}: ${message}`,
    );
  const refusal = async () => refusalIn("copilot", await fireAs(box, "copilot", "PreToolUse", bash("ls")));
  return { box, stdout, problems, refusal };
}

test("hookrun runs the guard of a file that Copilot rejects, and doctor sees when that is mended", async () => {
  const { box, stdout, problems, refusal } = await afterImport(guarding(""));
  expect(stdout).toContain("Copilot rejects");
  expect([await refusal(), await problems("copilot")]).toEqual(["Off limits", []]);
  box.write(SETTINGS, guarding("*"));
  expect(await problems("copilot")).toEqual([expect.stringMatching(/^warning: .* runs twice/)]);
});

test.each([[[]], [["--move"]]])(
  "a file that Copilot rejects later is reported, and mended by import %j",
  async (flags) => {
    const { box, problems, refusal } = await afterImport(guarding("*"));
    expect([await refusal(), await problems("copilot")]).toEqual([undefined, []]);
    box.write(SETTINGS, guarding(""));
    expect(await problems("copilot")).toEqual([expect.stringMatching(/^error: .* does not run in .*"matcher": ""/)]);
    const input = JSON.stringify({ session_id: "s", cwd: box.project });
    const started = await box.run(["fire", "SessionStart", "--agent", "copilot", "--entry", "user"], { input });
    expect(started.stdout).toContain("rejects that file");

    await box.run(["import", "claude-code", ...flags]);
    await box.run(["trust", "--yes"]);
    expect([await refusal(), await problems("copilot")]).toEqual(["Off limits", []]);
  },
);

test("doctor names a copy whose original is out of reach, gone or unreadable", async () => {
  const { box, problems } = await afterImport(guarding("Bash"));
  expect(await problems("claude-code")).toEqual([]);
  expect(await problems("claude-code", { cwd: "sub" })).toEqual([
    expect.stringMatching(/^error: .* does not read that/),
  ]);
  box.write(join(box.home, ".copilot/config.json"), {});
  expect(await problems("copilot")).toEqual([expect.stringContaining("does not trust")]);
  box.write(SETTINGS, {});
  expect(await problems("claude-code")).toEqual([expect.stringMatching(/^warning: .* has no such hook/)]);
  box.write(SETTINGS, "{");
  expect(await problems("copilot")).toEqual([expect.stringMatching(/^error: .* its original cannot run/)]);
});
