import type { Hook } from "../protocol/hook.js";
import { isObject } from "../protocol/json.js";
import { parseRule } from "../protocol/patterns.js";
import { filePathOf, textOf, type Payload } from "../protocol/payload.js";
import { simpleCommands } from "../protocol/shell.js";
import { matchesFiles } from "./match-files.js";

const EDITORS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
/** Past this, a command is not taken apart. */
const MAX_COMMAND_CHARS = 100_000;

/** Whether a tool call fits a Claude Code permission rule. Where that cannot be told it does, so the hook gets to judge. */
export function matchesRule(rule: string, hook: Hook, payload: Payload): boolean {
  const { tool, pattern } = parseRule(rule) ?? { tool: "" };
  const name = payload.tool_name ?? "";
  const sameTool =
    wildcard(tool).test(name) ||
    (tool.startsWith("mcp__") && name.startsWith(`${tool}__`)) ||
    (tool === "Edit" && EDITORS.includes(name));
  if (!sameTool || !pattern || pattern === "*") return sameTool;
  const input = isObject(payload.tool_input) ? payload.tool_input : {};
  if (name === "Bash") return matchesCommand(pattern, textOf(input.command));
  if (filePathOf(payload) !== undefined) return matchesFiles([globOf(pattern)], hook, payload);
  const domain = /^domain:(.*)/.exec(pattern)?.[1];
  if (domain !== undefined && typeof input.url === "string" && URL.canParse(input.url))
    return wildcard(domain).test(new URL(input.url).hostname);
  return typeof input.subagent_type !== "string" || wildcard(pattern).test(input.subagent_type);
}

function matchesCommand(pattern: string, command: string | undefined): boolean {
  if (command === undefined) return false;
  if (command.length > MAX_COMMAND_CHARS || /`|\$\(/.test(command)) return true;
  // `git *` and the older `git:*` also match `git` alone.
  const patterns = /[ :]\*$/.test(pattern) ? [pattern.slice(0, -2), `${pattern.slice(0, -2)} *`] : [pattern];
  const candidates = [command.trim(), ...simpleCommands(command).map((words) => words.join(" "))];
  return patterns.map(wildcard).some((expression) => candidates.some((candidate) => expression.test(candidate)));
}

/** Rules use gitignore's paths: `//` is absolute, `/` is the root, and a bare name is at any depth. */
const globOf = (pattern: string): string =>
  pattern.startsWith("/") ? pattern.slice(1) : pattern.includes("/") ? pattern : `**/${pattern}`;

const wildcard = (pattern: string): RegExp =>
  new RegExp(`^${pattern.replace(/[.+?^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*")}$`, "s");
