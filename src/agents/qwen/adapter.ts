import { objectOf, stringOf } from "../../base/json.js";
import { paragraphs } from "../../base/text.js";
import type { Adapter } from "../adapter.js";
import { approvalOf, hookSpecificOutput, jsonReply, resultText } from "../common/replies.js";
import { decodeTool, plainText, withResult, type ToolTable } from "../common/tools.js";
import { customEvents } from "../events.js";
import { GEMINI_TOOLS } from "../gemini/adapter.js";

export const QWEN_TOOLS: ToolTable = { ...GEMINI_TOOLS, edit: ["Edit"], agent: ["Agent"], web_search: ["WebSearch"] };

export const qwen: Adapter = {
  name: "qwen",
  title: "Qwen Code",
  tested: "0.24.4",
  events: {
    SessionStart: { event: "session-start", can: ["context"] },
    UserPromptSubmit: { event: "user-prompt-submit", can: ["deny", "halt", "context"] },
    // PreToolUse fires after the user's approval, so `allow` has nothing to skip. Qwen documents `updatedInput`, but
    // ignores it.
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
    ...customEvents("InstructionsLoaded UserPromptExpansion TodoCreated TodoCompleted"),
    ...customEvents("StopFailure PermissionDenied SessionDelete"),
    ...customEvents("PostToolBatch MessageDisplay", { connect: "on-demand" }),
  },

  projectDir: ({ env }) => stringOf(env.QWEN_PROJECT_DIR),

  decode(received) {
    const { native, raw } = received;
    // UserPromptSubmit also fires after each batch of tools, with an empty prompt, and for the retry after a denied
    // stop. Neither has a `submitted_prompt`.
    if (native === "UserPromptSubmit" && raw.submitted_prompt == null)
      return { payload: {}, skip: raw.prompt === "", retryPrompt: "maybe" };
    const call = decodeTool(QWEN_TOOLS, raw.tool_name, raw.tool_input, received);
    return native === "PostToolUse" ? withResult(call, plainText(objectOf(raw.tool_response).llmContent)) : call;
  },

  encode(response, { native, event }) {
    const { decision, reason, halt, context, overrides, notice } = response;
    if (event === "permission-request")
      return jsonReply(hookSpecificOutput(native, { decision: approvalOf(response) }));
    if (event === "before-tool-call")
      return jsonReply(hookSpecificOutput(native, { permissionDecision: decision, permissionDecisionReason: reason }));
    if (event === "after-tool-call") {
      // Here `continue: false` does not halt: its text replaces the result. A block does nothing.
      if ("tool_response" in overrides)
        return jsonReply({ continue: false, stopReason: paragraphs(resultText(response), context) });
      return jsonReply(hookSpecificOutput(native, { additionalContext: paragraphs(reason, context) }));
    }
    return jsonReply({
      systemMessage: notice,
      ...(decision === "deny" && { decision: "block", reason }),
      ...(halt && { continue: false, stopReason: reason }),
      ...hookSpecificOutput(native, { additionalContext: context }),
    });
  },
};
