import { join } from "node:path";
import type { JsonObject } from "../base/json.js";

const PROMPT = "Fix the failing test";
const MODEL = "sample-model";
const SUBAGENT = { id: "sub-1", agent_id: "sub-1", name: "reviewer", agent: "reviewer", agent_type: "reviewer" };

/** What an agent might send on an event. `tool` chooses the tool of a tool event. */
export function samplePayload(event: string, cwd: string, tool = "Bash"): JsonObject {
  const [tool_input, tool_response] = toolSample(tool, join(cwd, "notes.txt"));
  const call = { tool_name: tool, tool_input };
  const ending = { last_assistant_message: "The test passes now.", stop_hook_active: false };
  const samples = new Map<string, JsonObject>([
    ["session-start", { source: "startup" }],
    ["user-prompt-submit", { prompt: PROMPT }],
    ["before-llm-call", { model: MODEL, prompt: PROMPT, system_prompt: "You write code.", tools: ["Bash", "Read"] }],
    ["after-llm-call", { model: MODEL, output: "I will run the tests.", step: 1, status: "ok", elapsed_ms: 1200 }],
    ["before-tool-call", call],
    ["permission-request", call],
    ["after-tool-call", { ...call, tool_response }],
    ["tool-error", { ...call, error: "Exit code 1" }],
    ["stop", ending],
    ["subagent-start", { ...SUBAGENT, status: "starting" }],
    ["subagent-status", { ...SUBAGENT, status: "active", elapsed_ms: 5000 }],
    ["subagent-stop", { ...SUBAGENT, ...ending, status: "done", exit_code: 0, elapsed_ms: 9000 }],
    ["before-compact", { trigger: "auto" }],
    ["after-compact", { trigger: "auto" }],
    ["notification", { notification_type: "permission_prompt", message: "The agent needs your permission" }],
    ["session-end", { reason: "other" }],
    ["hook-timeout", { hook: { id: "slow", event: "stop", scope: "workspace", timeout_ms: 5000 }, elapsed_ms: 5001 }],
  ]);
  return samples.get(event) ?? {};
}

function toolSample(tool: string, file_path: string): [input: JsonObject, response: JsonObject] {
  switch (tool) {
    case "Bash":
      return [{ command: "echo hello" }, { stdout: "hello", stderr: "", interrupted: false }];
    case "Read":
      return [{ file_path }, { type: "text", file: { filePath: file_path, content: "one\n" } }];
    case "Write":
      return [{ file_path, content: "one\n" }, { filePath: file_path }];
    case "Edit":
      return [{ file_path, old_string: "one", new_string: "two" }, { filePath: file_path }];
    default:
      return [{}, {}];
  }
}
