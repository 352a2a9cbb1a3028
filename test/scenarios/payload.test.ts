import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  bash,
  BIN,
  codes,
  fixture,
  NODE,
  ROOT,
  samplePayload,
  sandbox,
  says,
  statuses,
  texts,
  until,
} from "../support/sandbox.js";
import { expectValid } from "../support/schemas.js";

test("a hook gets the caller's payload completed, and its variables", async () => {
  const box = sandbox();
  await box.workspace({
    hooks: { PreToolUse: { id: "spy", command: "cat >seen.json; env >seen.env", env: { MINE: 1 } } },
  });
  const sent = {
    event: "stop",
    session_id: "s1",
    extra: [1],
    context: { mine: true },
    previous: { id: "forged" },
    tool_input: { file_path: "a.txt" },
  };
  await box.fire("BeforeTool", sent, { env: { SHELL: "/bin/zsh", TOKEN: "hunter2" } });
  const seen = JSON.parse(box.read("seen.json"));
  expectValid("payload", seen);
  expect(seen).toEqual({
    ...sent,
    previous: undefined,
    version: 1,
    event: "before-tool-call",
    hook_event_name: "PreToolUse",
    timestamp: expect.stringMatching(/^\d{4}-/),
    sequence: 1,
    cwd: box.project,
    host: "cli",
    context: {
      mine: true,
      user: { name: "tester", home: box.home },
      environment: { platform: process.platform, arch: process.arch, shell: "/bin/zsh", project_dir: box.project },
    },
  });
  const expected = {
    EVENT: "before-tool-call",
    HOOK_ID: "spy",
    SESSION_ID: "s1",
    HOST: "cli",
    PROJECT_DIR: box.project,
    CONFIG_DIR: box.path(".hookrun"),
    FILE: box.path("a.txt"),
  };
  const lines = [
    ...Object.entries(expected).map(([name, value]) => `HOOKRUN_${name}=${value}`),
    `CLAUDE_PROJECT_DIR=${box.project}`,
    "MINE=1",
    "TOKEN=hunter2",
  ];
  expect(box.read("seen.env").split("\n")).toEqual(expect.arrayContaining(lines));
});

test("Claude Code's captured payloads pass through a global and a workspace config", async () => {
  const box = sandbox();
  const recall = { id: "memory", command: "sleep 300", timeoutMs: 300, execution: "parallel" };
  box.global({ hooks: { UserPromptSubmit: [recall, { command: "echo global", execution: "parallel" }] } });
  const audit = { command: `${fixture("waits-for.sh")} go; touch audited`, execution: "non-blocking", timeout: 50 };
  const guard = {
    matcher: "Bash",
    hooks: [
      {
        type: "command",
        command: says({ hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "No shell" } }),
      },
    ],
  };
  await box.workspace({ hooks: { UserPromptSubmit: ["echo workspace", audit], PreToolUse: [guard] } });

  expect(await box.fire("PreToolUse", samplePayload("claude-code", "PreToolUse.shell"))).toMatchObject({
    decision: "deny",
    reason: "No shell",
    exitCode: 2,
  });
  const prompt = await box.fire("UserPromptSubmit", samplePayload("claude-code", "UserPromptSubmit"));
  expect([texts(prompt), codes(prompt), box.exists("audited")]).toEqual([["global", "workspace"], ["timeout"], false]);
  box.write("go", "");
  await until(() => box.log().some(({ hook, status }) => hook === "waits-for" && status === "ok"));
  expect(box.exists("audited")).toBe(true);

  for (const file of readdirSync(join(ROOT, "fixtures", "payloads", "claude-code")).filter(
    (name) => !name.startsWith("UserPromptSubmit"),
  )) {
    const payload = samplePayload("claude-code", file.replace(/\.json$/, ""));
    const denied = payload.hook_event_name === "PreToolUse" && payload.tool_name === "Bash";
    expect(await box.fire(payload.hook_event_name, payload), file).toMatchObject({
      warnings: [],
      exitCode: denied ? 2 : 0,
    });
  }
});

describe("bad input", () => {
  const BAD = [
    ["not JSON", "hello", "payload-invalid"],
    ["cut short", '{"tool_name": "Ba', "payload-invalid"],
    ["an array", "[]", "payload-invalid"],
    ["two values", "{} {}", "payload-invalid"],
    ["empty", "", "payload-invalid"],
    ["a wrong type", '{"cwd": 4}', "payload-invalid"],
    ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), "payload-invalid"],
    ["another version", '{"version": 2}', "payload-version"],
    ["too deep", `{"a":${"[".repeat(100_000)}`, "payload-too-large"],
    ["too large", `{"a":"${"x".repeat(64 * 1024 * 1024)}"}`, "payload-too-large"],
  ];

  test.each(BAD.map(([name]) => name))("%s is an error, and a denial where there is a critical hook", async (name) => {
    const [, input, code] = BAD.find((row) => row[0] === name);
    const box = sandbox();
    const response = await box.fire("PreToolUse", input);
    expect(response).toMatchObject({ decision: "none", error: { code }, exitCode: 1 });
    expect(response.stderr).toMatch(/^hookrun: .*\n$/);
    box.global({ hooks: { PreToolUse: { command: "true", critical: true } } });
    expect(await box.fire("PreToolUse", input)).toMatchObject({ decision: "deny", error: { code }, exitCode: 2 });
  });

  test("an unreadable payload never denies a stop", async () => {
    const box = sandbox();
    box.global({ hooks: { Stop: { command: "true", critical: true } } });
    expect(await box.fire("Stop", "{")).toMatchObject({ decision: "none", exitCode: 1 });
  });

  test.each([
    ["PreToolUs", [], "Did you mean before-tool-call"],
    ["stop", ["--dry-rn"], "--dry-run"],
    ["stop", ["--deadline", "soon"], "500ms"],
  ])("`fire %s %s` is a usage error, in a response", async (event, args, hint) => {
    expect(await sandbox().fire(event, {}, { args })).toMatchObject({
      error: { code: "usage", message: expect.stringContaining(hint) },
      exitCode: 1,
    });
  });

  test.each(["", " \r\n", '\uFEFF{\r\n"prompt": "}\\""\r\n}\r\n'])(
    "%j is a fine payload for a prompt",
    async (input) => {
      expect(await sandbox().fire("user-prompt-submit", input)).toMatchObject({ exitCode: 0 });
    },
  );
});

test("a whole value is enough, even if stdin stays open; silence is an error", async () => {
  const box = sandbox();
  const whole = box.start(NODE, [BIN, "fire", "stop"]);
  whole.child.stdin.write("{}");
  expect((await whole.ended).exitCode).toBe(0);
  const silent = box.start(NODE, [BIN, "fire", "stop", "--deadline", "200ms"]);
  expect(JSON.parse((await silent.ended).stdout).error.code).toBe("payload-invalid");
});

test("a custom event is matched in any spelling, and takes plain text", async () => {
  const box = sandbox();
  box.global({ hooks: { before_deploy: "echo careful" } });
  expect(await box.fire("BeforeDeploy")).toMatchObject({ event: "BeforeDeploy", context: [{ text: "careful" }] });
});

test("HOOKRUN_DISABLE turns every hook off", async () => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { command: "exit 2", critical: true } } });
  expect(await box.fire("PreToolUse", bash("ls"), { env: { HOOKRUN_DISABLE: "1" } })).toMatchObject({
    decision: "none",
    hooks: [],
  });
  expect(statuses(await box.fire("PreToolUse", bash("ls"), { env: { HOOKRUN_DISABLE: "0" } }))).toEqual({ exit: "ok" });
});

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
