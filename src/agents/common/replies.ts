import type { JsonObject } from "../../base/json.js";
import { paragraphs } from "../../base/text.js";
import type { Reply } from "../../protocol/reply.js";
import type { AgentResponse } from "../adapter.js";
import { plainText } from "./tools.js";

/** An object, or undefined if it has nothing to say. */
export const unlessEmpty = <T extends object>(object: T): T | undefined =>
  Object.values(object).some((value) => value !== undefined) ? object : undefined;

/** Exit 0 with one line of JSON; its undefined fields are left out. */
export const jsonReply = (answer: object): Reply => ({ stdout: `${JSON.stringify(answer)}\n`, exitCode: 0 });

/** Claude Code and its followers drop a whole answer whose `hookSpecificOutput` does not name the event. */
export const hookSpecificOutput = (hookEventName: string, fields: object): JsonObject => ({
  hookSpecificOutput: unlessEmpty(fields) && { hookEventName, ...fields },
});

/** The answer to a PermissionRequest. To ask is to say nothing: the agent is about to. */
export function approvalOf({ decision, reason, halt }: AgentResponse): JsonObject | undefined {
  if (decision === "deny") return { behavior: "deny", message: reason, interrupt: halt };
  return decision === "allow" ? { behavior: "allow" } : undefined;
}

/** For agents whose one way to object to a result, or to replace it, is a text that takes its place. Never empty. */
export function resultText({ decision, reason, overrides }: AgentResponse): string | undefined {
  const replacement = "tool_response" in overrides && (plainText(overrides.tool_response).trim() || "(no output)");
  const repeats = replacement && reason !== undefined && replacement.includes(reason);
  return paragraphs(replacement, decision === "deny" && !repeats && reason);
}
