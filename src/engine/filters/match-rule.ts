import { isObject, textOf } from "../../base/json.js";
import { parseRule, wildcard } from "../../config/patterns.js";
import { globsOfRule } from "../../paths/gitignore.js";
import { alwaysAllows, type Hook } from "../../protocol/hook.js";
import { filePathOf, type Payload } from "../../protocol/payload.js";
import { runsAny, runsOnly } from "./match-command.js";
import { matchesDomain } from "./match-domain.js";
import { matchesFiles } from "./match-files.js";

const EDITORS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

/**
 * Whether a tool call matches a Claude Code permission rule. In doubt, a hook that can inspect the call itself matches,
 * and a hook that always allows does not.
 */
export function matchesRule(rule: string, hook: Hook, payload: Payload): boolean {
  const { tool, pattern } = parseRule(rule) ?? { tool: "" };
  const name = payload.tool_name ?? "";
  const sameTool =
    wildcard(tool).test(name) ||
    (tool.startsWith("mcp__") && name.startsWith(`${tool}__`)) ||
    (tool === "Edit" && EDITORS.includes(name));
  if (!sameTool || !pattern || pattern === "*") return sameTool;
  const input = isObject(payload.tool_input) ? payload.tool_input : {};
  if (name === "Bash") {
    const command = textOf(input.command) ?? "";
    if (alwaysAllows(hook)) return runsOnly(pattern, command);
    return runsAny(pattern, command) ?? hook.action.kind !== "answer";
  }
  if (filePathOf(payload) !== undefined) return matchesFiles(globsOfRule(pattern), hook, payload);
  const domain = /^domain:(.*)/.exec(pattern)?.[1];
  if (domain !== undefined && typeof input.url === "string" && URL.canParse(input.url))
    return matchesDomain(domain, new URL(input.url));
  return typeof input.subagent_type === "string" ? wildcard(pattern).test(input.subagent_type) : !alwaysAllows(hook);
}
