import { isObject, objectOf, textOf } from "../../base/json.js";
import { parseRule } from "../../config/patterns.js";
import { alwaysAllows, isCritical, type Hook } from "../../protocol/hook.js";
import { filePathOf, type Payload } from "../../protocol/payload.js";
import type { Call } from "../call.js";
import { failsClosed } from "./index.js";

/** A field that the payload should have and does not, so that a critical hook could have matched. */
export interface MissingField {
  /** Completes "the payload …". */
  problem: string;
  /** The keys of the hook that cannot be decided without it. */
  keys: readonly string[];
}

const FILE_KEYS = new Map([
  ...["Read", "Write", "Edit", "MultiEdit"].map((tool) => [tool, "file_path"] as const),
  ["NotebookEdit", "notebook_path"],
]);

/** These go by the call's effects. */
const EFFECT_KEYS = ["reads", "writes", "unclear", "effects", "guard"];

/** For any hook but a critical one, a missing field only means no match. An approval loses nothing by that either. */
export function missingFieldFor(hook: Hook, payload: Payload, { event, abilities }: Call): MissingField | undefined {
  const field = event.matches;
  if (!isCritical(hook) || alwaysAllows(hook) || !failsClosed(event) || event.custom || !field) return undefined;
  const missing = (name: string, keys: string[], problem = `has no text in ${name}`): MissingField | undefined => {
    const isInCondition = hook.condition?.includes(name.split(".").at(-1) ?? name) ?? false;
    const used = [...keys.filter((key) => uses(hook, key)), ...(isInCondition ? ["condition"] : [])];
    return used.length > 0 ? { problem, keys: used } : undefined;
  };
  const subject = textOf(payload[field])?.trim();
  // Agents that cannot be stopped on such an event often do not say what caused it.
  if (field !== "tool_name") return subject || !abilities.deny ? undefined : missing(field, ["matcher"]);

  const input = payload.tool_input;
  if (!subject) {
    const files = filePathOf(payload) === undefined ? ["files"] : [];
    return missing(field, ["matcher", "if", "runs", ...files, ...EFFECT_KEYS]);
  }
  if (subject === "Bash") {
    const { command } = objectOf(input);
    const isWords = Array.isArray(command) && command.every((word) => typeof word === "string");
    if (typeof command === "string" || isWords) return undefined;
    const rule = parseRule(hook.if ?? "");
    const byRule = rule?.tool === "Bash" && rule.pattern && rule.pattern !== "*" ? ["if"] : [];
    return missing("tool_input.command", ["runs", ...byRule, ...EFFECT_KEYS]);
  }
  const fileKey = FILE_KEYS.get(subject);
  if (fileKey) {
    const hasPath = filePathOf(payload) !== undefined && typeof objectOf(input)[fileKey] !== "number";
    // A request to read may be about something that is no file, such as an MCP resource.
    const isResource =
      event.name === "permission-request" && subject === "Read" && isObject(input) && !(fileKey in input);
    return hasPath || isResource ? undefined : missing(`tool_input.${fileKey}`, ["files", ...EFFECT_KEYS]);
  }
  // Another tool may take no input at all or, unless it is an MCP tool, free text.
  const isUsual = input == null || isObject(input) || (typeof input === "string" && !subject.startsWith("mcp__"));
  return isUsual ? undefined : missing("tool_input", ["files", ...EFFECT_KEYS], "has a tool_input that is no object");
}

function uses(hook: Hook, key: string): boolean {
  if (key === "guard") return hook.action.kind === "guard" && hook.action.name !== "redact-secrets";
  return hook[key as keyof Hook] !== undefined;
}
