import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { currentPage, PAGE } from "../../../scripts/agents-doc.js";
import { sandbox } from "../../support/sandbox.js";

/** Each finding that is not `ok`, as one line. */
async function problems(box, ...agents) {
  const { stdout, exitCode } = await box.run(["doctor", ...agents, "--json"]);
  const found = JSON.parse(stdout).findings.filter(({ level }) => level !== "ok");
  expect(exitCode).toBe(found.some(({ level }) => level === "error") ? 1 : 0);
  return found.map(({ level, subject, message, fix = "" }) => `${level} ${subject}: ${message} ${fix}`.trim());
}

test("an install is missing, then sound, then out of date, then switched off", async () => {
  const box = sandbox();
  const file = join(box.home, ".claude/settings.json");
  box.global({ hooks: { PreToolUse: ["[[ -d . ]]", "cd . && true"] } });
  expect(await problems(box, "claude-code")).toEqual([expect.stringContaining("`hookrun install claude-code`")]);
  await box.run(["install", "claude-code"]);
  expect(await problems(box, "claude-code")).toEqual([]);
  box.write(file, box.read(file).replaceAll("hookrun.cjs", "elsewhere.cjs"));
  expect(await problems(box, "claude-code")).toEqual([expect.stringMatching(/out of date.*hookrun install/)]);
  await box.run(["install", "claude-code"]);
  box.write(file, { ...JSON.parse(box.read(file)), disableAllHooks: true });
  expect(await problems(box, "claude-code")).toEqual([expect.stringContaining("Remove disableAllHooks")]);
});

test("it names hooks that cannot start or never run, and runs none", async () => {
  const box = sandbox();
  box.global({
    hooks: {
      Stop: [
        { id: "lost", command: "no-such-tool --check" },
        "touch ran",
        { id: "slip", command: "true", hosts: "gemeni" },
      ],
      PreToolUse: { id: "reader", matcher: "Read", command: "true" },
      notification: [
        { id: "bell", command: "true" },
        { command: "true", hosts: "!codex" },
      ],
    },
  });
  await box.run(["install", "codex"]);
  expect(await problems(box, "codex")).toEqual([
    expect.stringMatching(/^warning hooks: .*"slip".* Write gemini\.$/),
    expect.stringMatching(/^error hooks: Hook "lost" cannot start: no-such-tool was not found/),
    expect.stringMatching(/^error codex: Codex has not approved/),
    expect.stringMatching(/^warning codex: Hook "reader" never runs in Codex, which has no Read tool/),
    expect.stringMatching(/^warning codex: Hook "bell" never runs in Codex, which has no notification event/),
  ]);
  expect(box.exists("ran")).toBe(false);
});

test("it reports an untrusted workspace, and a script that changed after approval", async () => {
  const box = sandbox();
  await box.run(["install", "qwen"]);
  box.write("guard.sh", "#!/bin/sh\n");
  box.write(".hookrun/config.json", { hooks: { PreToolUse: "./guard.sh" } });
  expect(await problems(box, "qwen")).toEqual([expect.stringMatching(/^error trust: .*not trusted.*hookrun trust/)]);
  await box.run(["trust", "--yes"]);
  expect(await problems(box, "qwen")).toEqual([]);
  box.write("guard.sh", "#!/bin/sh\ntrue\n");
  expect(await problems(box, "qwen")).toEqual([expect.stringMatching(/^error trust: .*changed.*hookrun trust/)]);
});

test("docs/agents.md shows the abilities as they are; `node scripts/agents-doc.js` updates it", async () => {
  const { agents } = JSON.parse((await sandbox().run(["agents", "--json"])).stdout);
  expect(readFileSync(PAGE, "utf8")).toBe(await currentPage(agents));
});

test("it names a misnamed config, a guard that is switched off, and a script without its ./", async () => {
  const box = sandbox();
  box.write(".hookrun/config.yaml.txt", "hooks: {}");
  box.write("check.sh", "#!/bin/sh\n");
  box.global({ hooks: { PreToolUse: [{ id: "guard", command: "true", critical: true }, "check.sh"] } });
  await box.run(["install", "claude-code"]);
  await box.run(["disable", "guard", "--yes"]);
  expect(await problems(box, "claude-code")).toEqual([
    expect.stringContaining("config.yaml.txt is not read"),
    expect.stringContaining("hookrun enable guard"),
    expect.stringContaining("Write ./check.sh."),
  ]);
});

/** A repository with a global guard, and hookrun in the project's settings of one agent. */
async function inProjectScope(agent, setUp = "git init -q") {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: "exit 2" } });
  await box.shell(`mkdir -p a/b; ${setUp}; hookrun install ${agent} --scope project`);
  const below = { ...box, run: (args) => box.run(args, { cwd: "a/b" }) };
  return { box, below };
}
const saysNoHookRuns = async (box, agent) => (await problems(box, agent)).some((line) => line.includes("No hook runs"));

test.each([
  ...["claude-code", "gemini", "qwen", "pi", "cursor", "kiro"].map((agent) => [agent, "git init -q", true]),
  ...["copilot", "codex", "opencode"].map((agent) => [agent, "git init -q", false]),
  ...["claude-code", "copilot", "codex"].map((agent) => [agent, "true", true]),
  ["opencode", "true", false],
  ["opencode", "git init -q a", true],
])("%s in a subfolder, after `%s`: no hook runs is %s", async (agent, setUp, isLost) => {
  const { box, below } = await inProjectScope(agent, setUp);
  expect([await saysNoHookRuns(box, agent), await saysNoHookRuns(below, agent)]).toEqual([false, isLost]);
});

test("the fix for a subfolder works", async () => {
  const { box, below } = await inProjectScope("claude-code");
  expect(await problems(below, "claude-code")).toEqual([
    expect.stringMatching(
      /^error claude-code: No hook runs.*Start it in .*project, or run `hookrun install claude-code`/,
    ),
  ]);
  await box.run(["install", "claude-code"]);
  expect(await problems(below, "claude-code")).toEqual([]);
});

test("Copilot's entries in a package of a repository are never read", async () => {
  const box = sandbox();
  await box.workspace({ hooks: { PreToolUse: "exit 2" } }, "pkg");
  await box.shell("git init -q; cd pkg; hookrun install copilot --scope project");
  const { stdout, exitCode } = await box.run(["doctor", "copilot", "--json"], { cwd: "pkg" });
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("Run `hookrun install copilot --scope project` in")]);
});

test("a hookrun in the root's node_modules is not found from a subfolder", async () => {
  const { box, below } = await inProjectScope("opencode");
  await box.shell(`mkdir -p node_modules/.bin; mv ${box.bin}/hookrun node_modules/.bin`);
  box.env.PATH = box.bin;
  expect(await problems(box, "opencode")).toEqual([]);
  expect(await problems(below, "opencode")).toEqual([expect.stringContaining("find no hookrun to start")]);
});

const critical = { command: "exit 2", critical: true };
test.each([
  ["claude-code", { hookSettings: { enabled: false }, hooks: { PreToolUse: "exit 2" } }, /^error hooks: No hook of/],
  ["claude-code", { hooks: { PreToolUse: { ...critical, enabled: false } } }, /^warning hooks: .* is switched off/],
  ["claude-code", { hooks: { "before-llm-call": critical } }, /^error claude-code: .* never runs/],
  ["kiro", { hooks: { PostToolUse: critical } }, /^warning kiro: .* stops nothing on after-tool-call/],
  ["gemini", { hooks: { "before-llm-call": critical } }, /^error gemini: .* entries do not report/],
  ["openclaw", { hooks: { PreToolUse: critical } }, /^warning openclaw: .* only from an agent's workspace/],
])("%s in project scope, with %j", async (agent, config, finding) => {
  const box = sandbox();
  box.global(config);
  await box.run(["install", agent, "--scope", "project"]);
  expect(await problems(box, agent)).toContainEqual(expect.stringMatching(finding));
});

test("it names a disabled guard that is not critical", async () => {
  const box = sandbox();
  box.global({
    hooks: { PreToolUse: { id: "no", answer: { decision: "deny" } }, Stop: { id: "bell", command: "true" } },
  });
  await box.shell("hookrun install qwen; hookrun disable no --yes; hookrun disable bell --yes");
  expect(await problems(box, "qwen")).toEqual([expect.stringContaining("hookrun enable no")]);
});

const underMatcher = ({ hooks }) => {
  const shared = { matcher: "Edit", hooks: [...hooks.PreToolUse[0].hooks, { type: "command", command: "true" }] };
  return { hooks: { ...hooks, PreToolUse: [shared] } };
};
test.each([
  ["copilot", ".claude/settings.local.json", () => ({ disableAllHooks: true }), "Remove disableAllHooks"],
  ["claude-code", ".claude/settings.json", () => ({ env: { HOOKRUN_DISABLE: "1" } }), "sets HOOKRUN_DISABLE"],
  ["claude-code", "../home/.claude/settings.json", underMatcher, 'under the matcher "Edit"'],
  ["claude-code", "../home/.claude/settings.json", (own) => `// mine\n${JSON.stringify(own)}`, "settings.json"],
  ["cursor", "../home/.cursor/hooks.json", ({ hooks }) => ({ hooks }), 'no "version"'],
  ["cursor", "../home/.cursor/hooks.json", (own) => ({ ...own, hooks: { ...own.hooks, onStop: [] } }), '"onStop"'],
])("%s is kept from its hooks by %s (%#)", async (agent, file, edit, finding) => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: "exit 2" } });
  await box.run(["install", agent]);
  box.write(file, edit(box.exists(file) && JSON.parse(box.read(file))));
  expect(await problems(box, agent)).toEqual([expect.stringContaining(finding)]);
});
