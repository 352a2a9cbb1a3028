import type { JsonObject } from "../../protocol/json.js";
import type { Adapter } from "../adapter.js";
import { approvalOf, json, specific } from "../answers.js";
import { objectOf, paragraphs, stringOf } from "../fields.js";
import { decodeTool, type ToolTable } from "../tools.js";
import { custom } from "../wires.js";

const TOOLS: ToolTable = { Read: ["Read"], Write: ["Write"], Edit: ["Edit"] };

/** Longer context is saved to a file, of which the model sees 2 KB. */
const CAP = { maxContextChars: 10_000 };

export const claudeCode: Adapter = {
  name: "claude-code",
  title: "Claude Code",
  tested: "2.1.358",
  wires: {
    SessionStart: { event: "session-start", can: ["context", "tell"], ...CAP },
    UserPromptSubmit: { event: "user-prompt-submit", can: ["deny", "halt", "context", "tell"], ...CAP },
    PreToolUse: {
      event: "before-tool-call",
      can: ["deny", "ask", "allow", "halt", "context", "context-on-deny", "tool_input", "tell"],
      ...CAP,
    },
    PermissionRequest: { event: "permission-request", can: ["deny", "ask", "allow", "halt"] },
    PostToolUse: {
      event: "after-tool-call",
      can: ["deny", "halt", "context", "context-on-deny", "tool_response", "tell"],
      ...CAP,
    },
    PostToolUseFailure: { event: "tool-error", can: ["context"], ...CAP },
    Stop: { event: "stop", can: ["deny", "halt", "tell"] },
    SubagentStart: { event: "subagent-start", can: ["context"], ...CAP },
    SubagentStop: { event: "subagent-stop", can: ["deny"] },
    PreCompact: { event: "before-compact", can: ["deny"] },
    PostCompact: { event: "after-compact", can: [] },
    Notification: { event: "notification", can: [] },
    SessionEnd: { event: "session-end", can: [] },
    ...custom("Setup InstructionsLoaded CwdChanged Interrupt StopFailure PermissionDenied"),
    ...custom("UserPromptExpansion TeammateIdle TaskCreated TaskCompleted ConfigChange", { can: ["deny"] }),
    ...custom("PreModelSwitch PostModelSwitch DirectoryAdded PreSkillShellCommand Elicitation ElicitationResult"),
    ...custom("PostToolBatch MessageDisplay", { connect: "on-demand" }),
    // An entry on the first two replaces Claude Code's own worktree handling; the last needs file names as its matcher.
    ...custom("WorktreeCreate WorktreeRemove FileChanged", { connect: "never" }),
  },

  projectDir: ({ env }) => stringOf(env.CLAUDE_PROJECT_DIR),

  decode: (arrival) => ({
    ...decodeTool(TOOLS, arrival.raw.tool_name, arrival.raw.tool_input, arrival),
    // Compaction ends with a SubagentStop of no type, and no subagent.
    skip: arrival.native === "SubagentStop" && arrival.raw.agent_type === "",
  }),

  encode(verdict, { native, event, raw }) {
    const { decision, reason, halt, context, overrides, notice } = verdict;
    const common = { systemMessage: notice, ...(halt && { continue: false, stopReason: reason }) };
    const block = decision === "deny" ? { decision: "block", reason } : {};
    switch (event) {
      case "before-tool-call": {
        const permission = decision && { permissionDecision: decision, permissionDecisionReason: reason };
        const fields = { ...permission, updatedInput: overrides.tool_input, additionalContext: context };
        return json({ ...common, ...specific(native, fields) });
      }
      case "permission-request":
        return json(specific(native, { decision: approvalOf(verdict) }));
      case "after-tool-call": {
        const updatedToolOutput = inShapeOf(raw, overrides.tool_response);
        const lost =
          updatedToolOutput === undefined &&
          overrides.tool_response !== undefined &&
          "hookrun: Claude Code takes no plain text in place of this tool's result, so the model sees the original.";
        const fields = { updatedToolOutput, additionalContext: context };
        return json({ ...common, systemMessage: paragraphs(notice, lost), ...block, ...specific(native, fields) });
      }
      case "user-prompt-submit":
      case "stop":
      case "subagent-stop":
        return json({ ...common, ...block, ...specific(native, { additionalContext: context }) });
      default:
        if (decision === "deny") return { stderr: `${reason}\n`, exitCode: 2 };
        return json({ ...common, ...specific(native, { additionalContext: context }) });
    }
  },
};

/** Claude Code ignores a replacement that does not have the shape of the tool's own output. */
function inShapeOf({ tool_name, tool_response }: JsonObject, replacement: unknown): unknown {
  const original = objectOf(tool_response);
  if (typeof replacement !== "string" || String(tool_name).startsWith("mcp__")) return replacement;
  if ("stdout" in original) return { stdout: replacement, stderr: "", interrupted: false };
  if (original.type === "text") return { ...original, file: { ...objectOf(original.file), content: replacement } };
  return typeof tool_response === "string" ? replacement : undefined;
}
