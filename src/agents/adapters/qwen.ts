import type { Adapter } from "../adapter.js";
import { approvalOf, json, resultText, specific } from "../answers.js";
import { objectOf, paragraphs, stringOf } from "../fields.js";
import { decodeTool, plainText, withResult, type ToolTable } from "../tools.js";
import { custom } from "../wires.js";
import { GEMINI_TOOLS } from "./gemini.js";

export const QWEN_TOOLS: ToolTable = { ...GEMINI_TOOLS, edit: ["Edit"], agent: ["Agent"], web_search: ["WebSearch"] };

export const qwen: Adapter = {
  name: "qwen",
  title: "Qwen Code",
  tested: "0.24.4",
  wires: {
    SessionStart: { event: "session-start", can: ["context"] },
    UserPromptSubmit: { event: "user-prompt-submit", can: ["deny", "halt", "context"] },
    // It fires after the approval, so an allow has nothing to skip. `updatedInput` is documented, and ignored.
    PreToolUse: { event: "before-tool-call", can: ["deny", "ask"] },
    PermissionRequest: { event: "permission-request", can: ["deny", "ask", "allow"] },
    PostToolUse: { event: "after-tool-call", can: ["deny", "context", "context-on-deny", "tool_response"] },
    PostToolUseFailure: { event: "tool-error", can: ["context"] },
    Stop: { event: "stop", can: ["deny", "tell"] },
    SubagentStart: { event: "subagent-start", can: [] },
    SubagentStop: { event: "subagent-stop", can: ["deny"] },
    PreCompact: { event: "before-compact", can: [] },
    PostCompact: { event: "after-compact", can: [] },
    Notification: { event: "notification", can: [] },
    SessionEnd: { event: "session-end", can: [] },
    ...custom("InstructionsLoaded UserPromptExpansion TodoCreated TodoCompleted"),
    ...custom("StopFailure PermissionDenied SessionDelete"),
    ...custom("PostToolBatch MessageDisplay", { connect: "on-demand" }),
  },

  projectDir: ({ env }) => stringOf(env.QWEN_PROJECT_DIR),

  decode(arrival) {
    const { native, raw } = arrival;
    // It also fires after each batch of tools, with no prompt, and for a stop's retry. Neither was submitted.
    if (native === "UserPromptSubmit" && raw.submitted_prompt == null)
      return { payload: {}, skip: raw.prompt === "", retryPrompt: "maybe" };
    const call = decodeTool(QWEN_TOOLS, raw.tool_name, raw.tool_input, arrival);
    return native === "PostToolUse" ? withResult(call, plainText(objectOf(raw.tool_response).llmContent)) : call;
  },

  encode(verdict, { native, event }) {
    const { decision, reason, halt, context, overrides, notice } = verdict;
    if (event === "permission-request") return json(specific(native, { decision: approvalOf(verdict) }));
    if (event === "before-tool-call")
      return json(specific(native, { permissionDecision: decision, permissionDecisionReason: reason }));
    if (event === "after-tool-call") {
      // Here `continue: false` does not halt: its text replaces the result. A block does nothing.
      if ("tool_response" in overrides)
        return json({ continue: false, stopReason: paragraphs(resultText(verdict), context) });
      return json(specific(native, { additionalContext: paragraphs(reason, context) }));
    }
    return json({
      systemMessage: notice,
      ...(decision === "deny" && { decision: "block", reason }),
      ...(halt && { continue: false, stopReason: reason }),
      ...specific(native, { additionalContext: context }),
    });
  },
};
