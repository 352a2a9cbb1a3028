import { describe, expect, test } from "vitest";
import { bash, codes, sandbox, statuses, texts } from "../support/sandbox.js";

const YAML = "hooks:\n  sessionStart: echo hi\n";
const JSON5 = "// notes\n{ hooks: { 'SessionStart': ['echo hi',], }, }";

test.each([
  [".hookrun/config.json", JSON5],
  [".hookrun/config.json5", JSON5],
  [".hookrun/config.jsonc", `\uFEFF${JSON5.replaceAll("\n", "\r\n")}`],
  [".hookrun/config.yaml", `\uFEFF${YAML.replaceAll("\n", "\r\n")}`],
  [".hookrun/config.yml", YAML],
  [".hookrunrc", YAML],
  [".hookrunrc", JSON5],
  [".hookrunrc.json", JSON5],
  [".hookrunrc.yaml", YAML],
  ["package.json", { name: "x", hookrun: { hooks: { agentSpawn: { command: "echo", args: ["hi"] } } } }],
])("%s is a workspace config", async (name, content) => {
  const box = sandbox();
  box.write(name, content);
  expect(await box.fire("session-start", {}, { args: ["--trust"] })).toMatchObject({
    context: [{ text: "hi" }],
    warnings: [],
  });
});

test("layers apply from global to innermost, and a duplicate id gets a suffix", async () => {
  const box = sandbox();
  box.global({ hooks: { sessionStart: "echo global" } });
  await box.workspace({ hooks: { sessionStart: "echo outer" } });
  await box.workspace({ hooks: { sessionStart: "echo inner" } }, "packages/a");
  const response = await box.fire("session-start", { cwd: box.path("packages/a") });
  expect(response.context.map(({ hook, text }) => `${hook} ${text}`)).toEqual([
    "echo global",
    "echo-2 outer",
    "echo-3 inner",
  ]);
});

test("quoted numbers and stray spaces read like clean ones", async () => {
  const box = sandbox();
  box.global({
    hookSettings: { contextBudget: "3" },
    hooks: { sessionStart: { id: " a ", command: "echo long", retries: "1", timeoutMs: "20000" } },
  });
  expect(await box.fire("session-start")).toMatchObject({ context: [{ hook: "a", text: "lon" }], warnings: [] });
});

test("--config replaces discovery and needs no trust", async () => {
  const box = sandbox();
  box.global({ hooks: { sessionStart: "echo global" } });
  box.write("ci.yaml", YAML);
  expect(texts(await box.fire("session-start", {}, { args: ["--config", "ci.yaml"] }))).toEqual(["hi"]);
  expect(await box.fire("session-start", {}, { args: ["--config", "absent.yaml"] })).toMatchObject({
    error: { code: "config" },
    exitCode: 1,
  });
});

test("each form has its own defaults, and a workspace inherits the global settings", async () => {
  const box = sandbox();
  box.global({ hookSettings: { defaultTimeout: "2m" } });
  const nested = {
    matcher: "",
    hooks: [
      { type: "command", command: "b" },
      { command: "c", async: "true", timeout: 7 },
      { command: "d", onFailure: "block" },
    ],
  };
  await box.workspace({ hooks: { SubagentStop: ["a", nested], timeout_ms: 250, commands: [{ command: "e" }] } });
  expect((await box.fire("subagent-stop", {}, { args: ["--dry-run"] })).hooks).toMatchObject([
    { id: "a", execution: "sequential", timeout_ms: 120_000 },
    { id: "b", execution: "parallel", timeout_ms: 60_000 },
    { id: "c", execution: "non-blocking", timeout_ms: 7000 },
    { id: "d", critical: true },
    { id: "e", execution: "parallel", timeout_ms: 250 },
  ]);
});

test("a sink gets the event as its last argument, and its failure is only logged", async () => {
  const box = sandbox();
  const sink = box.write("sink", '#!/bin/sh\necho "$@" >args; exit 2');
  box.global({ hooks: { timeout_ms: 20_000, commands: [{ command: sink, args: ["hook", "pi"] }] } });
  expect(await box.fire("subagent-stop")).toMatchObject({ decision: "none", warnings: [] });
  expect([box.read("args"), box.log()[0].status]).toEqual(["hook pi subagent-stop\n", "failed"]);
});

describe("problems", () => {
  const MIXED = `{ "hooks": {
    "PreToolUse": [
      { "id": "guard", "answer": { "decision": "deny" } },
      { "matcher": {}, "command": "true" },
      { "id": "recall", "command": "true", "timeout": 5000 }
    ],
    "PostToolUs": "true"
  } }`;

  test("each is reported with its line, and the good guard runs", async () => {
    const box = sandbox();
    box.write(".hookrunrc.json", MIXED);
    const expected = [
      /:4 {2}hook "true": matcher is \{\}/,
      /:5 {2}hook "recall": timeout is 5000 seconds.*timeoutMs: 5000/,
      /:7 {2}unknown event "PostToolUs".*PostToolUse/,
    ];
    const response = await box.fire("PreToolUse", bash("ls"), { args: ["--trust"] });
    expect(response).toMatchObject({
      decision: "deny",
      warnings: expected.map((pattern) => ({ message: expect.stringMatching(pattern) })),
    });
    const { stdout, exitCode } = await box.run(["validate"]);
    for (const pattern of expected) expect(stdout).toMatch(pattern);
    expect(exitCode).toBe(1);
  });

  test.each([
    "PreToolUse: {command: 'true', critical: true, timeout: soon}",
    "PreToolUse: {command: 'true', critcal: true}",
    "PreToolUse: {command: 'true', critical: yes}",
    "PreToolUse: {command: 'true', critical: true, execution: non-blocking}",
    "PreToolUs: {command: 'true', critical: true}",
  ])("a bad critical hook counts as failed: %s", async (line) => {
    const box = sandbox();
    box.global(`hooks:\n  ${line}\n`);
    const response = await box.fire("PreToolUse", bash("ls"));
    expect([response.decision, codes(response)]).toEqual(["deny", ["config", "invalid-hook"]]);
  });

  test("a missing comma is an error with line and column; once accepted, the last version stays", async () => {
    const box = sandbox();
    const broken = '{\n  hooks: {\n    stop: "true"\n    sessionStart: "true"\n  }\n}';
    const file = box.write(`${box.home}/.config/hookrun/config.json`, broken);
    expect(await box.fire("stop")).toMatchObject({
      exitCode: 1,
      error: { code: "config", message: expect.stringContaining(`${file}:4:5`) },
    });
    box.write(file, broken.replace('"true"', '"true",'));
    await box.fire("stop");
    box.write(file, broken);
    const response = await box.fire("stop");
    expect([statuses(response), codes(response), response.exitCode]).toEqual([{ true: "ok" }, ["config"], 0]);
  });

  test.each(
    [
      ["hooks:\n  stop: a\n  stop: b\n", /:3:3 .*duplicated/],
      ["{hooks: {stop: 'a',\n stop: 'b'}}", /:2:2 .*appears twice/],
      ["hooks:\n  stop:\n    - command: ./absent.sh\n", /:3 .*absent.sh does not exist/],
      ["hooks:\n  stop:\n    - command: a\n      timout: 3\n", /:4 .*Did you mean "timeout"/],
      ["hooks:\n  stop:\n    - command: a\n      condition: a ==\n", /:4 .*condition is not valid/],
      ["hooks:\n  stop: {command: a, condition: previous.code == 0}\n", /previous has no field code/],
      ["hooks:\n  notification: {command: a, critical: true}\n", /cannot be critical/],
      ["hooks:\n  stop: {command: a, answer: {}}\n", /has both command and answer/],
      ["hooks:\n  stop: true\n", /write "true" in quotes/],
      ["hooks:\n  stop: npm\u00a0test\n", /no-break space/],
      ["hooks:\n\tstop: a\n", /Indent with spaces/],
      ["stop: echo\n", /Move it under "hooks"/],
      [Buffer.from(`\uFEFF${YAML}`, "utf16le"), /not UTF-8/],
      [`# ${"x".repeat(1024 * 1024)}`, /larger than 1 MiB/],
    ].map(([text, pattern]) => [pattern, text]),
  )("validate finds %s", async (pattern, text) => {
    const box = sandbox();
    box.write(".hookrunrc", text);
    expect(await box.run(["validate"])).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(pattern) });
  });

  test("validate flags an unknown field without failing, and macros bind their own names", async () => {
    const box = sandbox();
    box.write(".hookrunrc", `hooks:\n  stop: {command: a, condition: 'promt == "x" && tools.exists(t, t == "y")'}\n`);
    const { stdout, exitCode } = await box.run(["validate", "--json"]);
    expect([exitCode, JSON.parse(stdout).problems]).toMatchObject([
      0,
      [{ severity: "warning", line: 2, message: expect.stringContaining('"prompt"') }],
    ]);
  });
});

test.each([
  ["hooks:\nbefore-tool-call:", /top level/],
  ["hook:\n  before-tool-call:", /Did you mean "hooks"/],
  ["hooks:\n  pre-tool-call:", /Did you mean before-tool-call/],
  ["hooks:\n  before-tool-use:", /Did you mean before-tool-call/],
])("a critical hook under %j denies, and no other runs", async (outline, cause) => {
  const box = sandbox();
  box.global(`${outline}\n    - touch ran\n    - { matcher: Bash, command: touch ran, critical: true }\n`);
  const response = await box.fire("PreToolUse", bash("ls"));
  expect([response.decision, box.exists("ran")]).toEqual(["deny", false]);
  expect(response.warnings.map(({ message }) => message).join()).toMatch(cause);
  expect((await box.fire("PreToolUse", { tool_name: "Read" })).decision).toBe("none");
});

test("a typo in the name of a custom event gets a warning", async () => {
  const box = sandbox();
  box.global({ hooks: { "before-deploy": "exit 2" } });
  expect((await box.fire("before-deplyo")).warnings).toMatchObject([
    { message: expect.stringContaining('mean "before-deploy"') },
  ]);
  expect((await box.fire("after-release")).warnings).toEqual([]);
});

test.each([
  [{ if: "bash(git push *)" }, /Write Bash/],
  [{ matcher: "Bahs" }, /Write Bash/],
  [{ matcher: "Edit|write_file" }, /Write Write/],
  [{ matcher: "Bash", files: "**/.env" }, /never matches Bash/],
  [{ files: "db\\migrations\\*.sql" }, /backslash/],
  [{ files: "$HOME/.ssh/**" }, /variable/],
  [{ files: "/.env" }, /root of the disk/],
  [{ matcher: "Bash|shell|Grep|Edit", files: ["/etc/hosts.d/**", "app/\\[id\\].ts"], if: "mcp__*" }, /No problems/],
])("validate on the filters %j says %s", async (filters, finding) => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { ...filters, command: "true" } } });
  expect((await box.run(["validate"])).stdout.replace(/\s+/g, " ")).toMatch(finding);
});
