import type { Adapter, Arrival } from "../adapter.js";
import { approvalOf, json, resultText, specific } from "../answers.js";
import { objectOf, stringOf } from "../fields.js";
import { decodePatch, patchParts } from "../patch.js";
import { decodeTool, inParts, plainText, withResult, type ToolCall, type ToolTable } from "../tools.js";
import { custom } from "../wires.js";

export const CODEX_TOOLS: ToolTable = { spawn_agent: ["Agent", { message: "prompt" }] };

/** 2,500 tokens, which Codex estimates from bytes. */
const CAP = { maxContextBytes: 10_000 };

/** Codex drops a whole answer, a denial included, over one field that it does not take on that event. */
export const codex: Adapter = {
  name: "codex",
  title: "Codex",
  tested: "0.177.3",
  wires: {
    SessionStart: { event: "session-start", can: ["deny", "halt", "context", "tell"], ...CAP },
    UserPromptSubmit: { event: "user-prompt-submit", can: ["deny", "halt", "context", "tell"], ...CAP },
    PreToolUse: {
      event: "before-tool-call",
      can: ["deny", "context", "context-on-deny", "tool_input", "tell"],
      ...CAP,
    },
    PermissionRequest: { event: "permission-request", can: ["deny", "ask", "allow"] },
    PostToolUse: { event: "after-tool-call", can: ["deny", "context", "tool_response", "tell"], ...CAP },
    Stop: { event: "stop", can: ["deny", "halt", "tell"] },
    SubagentStart: { event: "subagent-start", can: ["context"], ...CAP },
    SubagentStop: { event: "subagent-stop", can: ["deny"] },
    PreCompact: { event: "before-compact", can: [] },
    PostCompact: { event: "after-compact", can: [] },
    SessionEnd: { event: "session-end", can: [], limitSeconds: 3 },
    ...custom("Interrupt", { limitSeconds: 3 }),
  },

  // No variable names it, and one from Claude Code would be an outer session's. Hooks start in it.
  projectDir: () => undefined,

  decode(arrival) {
    const { native, raw } = arrival;
    if (native === "PostToolUse") return withResult(toolOf(arrival), plainText(raw.tool_response));
    return { ...toolOf(arrival), skip: native === "UserPromptSubmit" && raw.agent_id != null };
  },

  encode(verdict, { native, event }) {
    const { decision, reason, halt, context: additionalContext, overrides, notice: systemMessage } = verdict;
    const denied = decision === "deny";
    if (event === "permission-request") return json(specific(native, { decision: approvalOf(verdict) }));
    if (event === "before-tool-call") {
      // A rewrite needs `allow`, which here does not skip the user's approval.
      const permission = denied
        ? { permissionDecision: "deny", permissionDecisionReason: reason }
        : overrides.tool_input && { permissionDecision: "allow", updatedInput: overrides.tool_input };
      return json({ systemMessage, ...specific(native, { ...permission, additionalContext }) });
    }
    if (halt || (denied && event === "session-start"))
      return json({ systemMessage, continue: false, stopReason: reason });
    const blockedFor = resultText(verdict);
    return json({
      systemMessage,
      ...(blockedFor && { decision: "block", reason: blockedFor }),
      ...specific(native, { additionalContext }),
    });
  },
};

function toolOf(arrival: Arrival): ToolCall {
  const { tool_name, tool_input } = arrival.raw;
  const command = stringOf(objectOf(tool_input).command);
  if (tool_name === "apply_patch") return decodePatch(command, arrival);
  const call = decodeTool(CODEX_TOOLS, tool_name, tool_input, arrival);
  // Codex also applies a patch that the model gives to `apply_patch` in the shell.
  const files = tool_name === "Bash" && command?.includes("apply_patch") ? patchParts(command, arrival) : [];
  return files.length > 0 ? inParts([call.payload, ...files]) : call;
}
