import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  bash,
  codes,
  fixture,
  ROOT,
  samplePayload,
  sandbox,
  says,
  statuses,
  texts,
  until,
} from "../../support/sandbox.js";
import { expectValid } from "../../support/schemas.js";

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
