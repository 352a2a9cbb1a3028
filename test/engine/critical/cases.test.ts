import { describe, expect, test } from "vitest";
import { AGENTS, fireAs, refusalIn, toolCallOf } from "../../agents/support.js";
import { fireHere } from "../../support/engine.js";
import { bash, BIN, NODE, sandbox, says, until } from "../../support/sandbox.js";

const guard = (more = {}) => ({ id: "guard", critical: true, command: "true", ...more });

describe("a result with a secret", () => {
  const SECRET = "ghp_Zq8Lm2Xv7Rt4Yb1Nc6Kd9Wf3Hs5Jp0GaUe2T";
  const TAIL = SECRET.slice(4);
  const output = `token\n${SECRET}`;
  const result = { ...bash("env"), tool_response: { stdout: output } };
  const REDACTOR = { guard: "redact-secrets" };
  const QUOTES = "{ echo Objection:; cat; } >&2; exit 2";

  test.each([
    ["an objection", ["echo Objection >&2; exit 2", REDACTOR]],
    ["a halt", [says({ continue: false }), REDACTOR]],
    ["an objection that quotes it", [QUOTES, REDACTOR]],
    ["context that quotes it", [{ command: "grep -o 'ghp_[A-Za-z0-9]*'", output: "context" }, REDACTOR]],
    ["an objection, and a redactor that fails", [QUOTES, guard({ command: "exit 1" })]],
    ["a later override", [REDACTOR, { answer: { overrides: { tool_response: output } } }]],
    [
      "a parallel override",
      [{ answer: { overrides: { tool_response: output } } }, REDACTOR].map((hook) => ({
        ...hook,
        execution: "parallel",
      })),
    ],
  ])("does not reach the model after %s", async (_, hooks) => {
    const box = sandbox();
    box.global({ hooks: { PostToolUse: hooks } });
    const response = await box.fire("PostToolUse", result);
    expect(response.overrides).toHaveProperty("tool_response");
    expect(JSON.stringify(response)).not.toContain(TAIL);
  });

  test("is withheld if another part of the call replaces it", async () => {
    const box = sandbox();
    const other = { files: "a", answer: { overrides: { tool_response: output } } };
    box.global({ hooks: { PostToolUse: [other, { ...REDACTOR, files: "b" }] } });
    const parts = ["a", "b"].map((name) => ({ tool_name: "Read", tool_input: { file_path: box.path(name) } }));
    const { overrides } = await fireHere(box, "PostToolUse", result, { parts });
    expect(overrides.tool_response).toMatch(/^The result is withheld/);
  });

  const call = bash("env");
  test.each([
    ["claude-code", "PostToolUse", result],
    ["codex", "PostToolUse", { ...call, tool_response: output }],
    ["copilot", "PostToolUse", { ...call, tool_result: { text_result_for_llm: output } }],
    ["gemini", "AfterTool", { ...call, tool_name: "run_shell_command", tool_response: { llmContent: output } }],
    ["qwen", "PostToolUse", { ...call, tool_name: "run_shell_command", tool_response: { llmContent: output } }],
    ["cursor", "postToolUse", { tool_name: "MCP:env", tool_input: {}, tool_output: output }],
    ["pi", "tool_result", { toolName: "bash", input: call.tool_input, content: [{ type: "text", text: output }] }],
    ["opencode", "tool.execute.after", { input: { tool: "bash", args: call.tool_input }, output: { output } }],
  ])("is replaced in %s, beside the objection", async (agent, native, payload) => {
    const box = sandbox();
    box.global({ hooks: { PostToolUse: [QUOTES, REDACTOR] } });
    const { stdout, stderr } = await fireAs(box, agent, native, payload);
    expect(stdout).toMatch(/redacted/i);
    expect(stdout).toContain("Objection");
    expect(stdout + stderr).not.toContain(TAIL);
  });
});

describe("a missing field", () => {
  const write = (tool_input) => ({ tool_name: "Write", tool_input });
  test.each([
    ["PreToolUse", { matcher: "Bash" }, { tool_input: { command: "ls" } }, "tool_name"],
    ["PreToolUse", { matcher: "Bash" }, { tool_name: "" }, "tool_name"],
    ["PermissionRequest", { if: "Bash(git push *)" }, { tool_name: null }, "tool_name"],
    ["PreToolUse", { condition: 'tool_name == "Bash"' }, { tool_name: null }, "tool_name"],
    ["PreToolUse", { command: undefined, guard: "destructive-commands" }, { tool_input: {} }, "tool_name"],
    ["PreToolUse", { if: "Bash(git push *)" }, { tool_name: "Bash", tool_input: "git push" }, "tool_input.command"],
    ["PreToolUse", { runs: "git push" }, bash(7), "tool_input.command"],
    ["PreToolUse", { files: "*.env" }, write({ file_path: ["a.env"] }), "tool_input.file_path"],
    ["PreToolUse", { writes: "*.env" }, write(null), "tool_input.file_path"],
    ["PreToolUse", { writes: "*.env" }, { tool_name: "mcp__fs__write", tool_input: "{}" }, "tool_input"],
    ["before-llm-call", { matcher: "large" }, { model: {} }, "model"],
    ["session-start", { matcher: "resume" }, {}, "source"],
  ])("on %s, %j denies %j, naming %s", async (event, filter, payload, field) => {
    const box = sandbox();
    box.global({ hooks: { [event]: guard(filter) } });
    expect(await box.fire(event, payload)).toMatchObject({ decision: "deny", reason: expect.stringContaining(field) });
  });

  test.each([
    ["PreToolUse", { matcher: "Bash", critical: false }, {}],
    ["PreToolUse", { matcher: "Write", files: "*.env" }, { tool_input: { file_path: "a.txt" } }],
    ["PreToolUse", { files: "*.env" }, bash("ls")],
    ["PreToolUse", { runs: "git push" }, write({})],
    ["PreToolUse", { writes: "*.env" }, { tool_name: "mcp__clock__now" }],
    ["PreToolUse", { condition: 'tool_input.command == "ls"' }, write({ file_path: "a" })],
    ["PermissionRequest", { files: "*.env" }, { tool_name: "Read", tool_input: {} }],
    ["my:step", { matcher: "Bash" }, {}],
    ["subagent-stop", { matcher: "Plan" }, {}],
  ])("on %s, %j does not match %j", async (event, filter, payload) => {
    const box = sandbox();
    box.global({ hooks: { [event]: guard(filter) } });
    expect(await fireHere(box, event, payload)).toMatchObject({ decision: "none", hooks: [{ status: "skipped" }] });
  });

  test.each(AGENTS)("%s refuses a tool with no name", async (agent) => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: guard({ matcher: "Bash" }) } });
    const reply = await fireAs(box, agent, ...toolCallOf(agent, undefined, { command: "ls" }, box.project));
    expect(refusalIn(agent, reply)).toContain("tool_name");
  });
});

test.each(["SIGTERM", "SIGINT"])("%s denies for a guard that has the payload's host in hosts", async (signal) => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: guard({ hosts: ["my-agent"], command: "touch began; sleep 60", timeout: 60 }) } });
  const { child, ended } = box.start(NODE, [BIN, "fire", "PreToolUse"]);
  child.stdin.end(JSON.stringify({ ...bash("ls"), host: "my-agent" }));
  await until(() => box.exists("began"));
  child.kill(signal);
  expect(JSON.parse((await ended).stdout)).toMatchObject({ decision: "deny", error: { code: "aborted" } });
});

test("a mistake on the command line denies", async () => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: guard() } });
  const args = ["--payload", "absent.json"];
  expect(await box.fire("PreToolUse", {}, { args })).toMatchObject({ error: { code: "usage" }, exitCode: 2 });
  const reply = await fireAs(box, "claude-code", "PreToolUse", {}, { args });
  expect(refusalIn("claude-code", reply)).toContain("absent.json");
});

test("a guard judges the model that another hook has chosen", async () => {
  const box = sandbox();
  const hooks = [guard({ matcher: "large", command: "exit 2" }), { answer: { overrides: { model: "large" } } }];
  box.global({ hooks: { "before-llm-call": hooks } });
  expect((await box.fire("before-llm-call", { model: "small" })).decision).toBe("deny");
});

test("overrides of different fields do not displace each other", async () => {
  const box = sandbox();
  const hooks = [guard({ command: `echo '{"system_prompt": "'$$'"}'` }), { answer: { overrides: { model: "large" } } }];
  box.global({ hooks: { "before-llm-call": hooks } });
  expect(await box.fire("before-llm-call")).toMatchObject({ decision: "none", overrides: { model: "large" } });
});
