import { nearMiss } from "../../base/near-miss.js";
import type { HookConfig } from "../../generated/config.js";
import { namesIn, parseRule } from "../patterns.js";
import { checkGlobs, checkGlobSyntax } from "./check-globs.js";
import type { Checker } from "./checker.js";

const TOOLS = ["Bash", "Read", "Write", "Edit"];
/** Other tools' names lie close to these, so only their case is checked. */
const MORE_TOOLS = ["MultiEdit", "NotebookEdit", "Glob", "Grep", "WebFetch", "WebSearch", "Task", "Agent", "TodoWrite"];
const FILE_TOOLS = ["Read", "Write", "Edit", "MultiEdit", "NotebookEdit"];
/** Agents' own names for those tools, which a hook sees only in `raw`. */
const NATIVE_NAMES = new Map([
  ["run_shell_command", "Bash"],
  ["shell", "Bash"],
  ["read_file", "Read"],
  ["write_file", "Write"],
  ["apply_patch", "Edit"],
]);

/** Reports malformed patterns, and warns of filters that are valid but match no tool call of an agent. */
export function checkToolFilters(
  { matcher = "", files = [], if: rule = "" }: Partial<HookConfig>,
  check: Checker,
): void {
  const listed = namesIn(matcher) ?? [];
  checkMatcher(matcher.trim(), check);
  checkNames("if", [parseRule(rule)?.tool ?? ""], check);
  const globs = [files].flat();
  if (globs.length > 0 && listed.join() === "Bash")
    check.warn(
      "files",
      "files never matches Bash, which names no file. Use reads or writes, which see into its command.",
    );
  checkGlobs("files", globs, check);
  checkRulePattern(rule, check);
}

function checkMatcher(matcher: string, check: Checker): void {
  const warn = (message: string) => check.warn("matcher", `matcher ${message}`);
  const names = namesIn(matcher);
  if (names) {
    checkNames("matcher", names, check);
    for (const name of names) {
      if (name.includes(" ")) warn(`takes "${name}" as one name. Part names with |.`);
      else if (/^mcp__(?!.*__.)/.test(name))
        warn(
          `compares ${name} with a tool's whole name. For all tools of a server, write ${name.replace(/__$/, "")}__.*`,
        );
    }
  } else if (matcher.startsWith("!")) {
    warn('has no "not". Write a condition, such as tool_name != "Read".');
  } else if (/^\||[^\\]\|(\||$)/.test(matcher)) {
    warn("has an empty alternative, so it matches every tool. Remove the extra |.");
  } else {
    // The whole alternatives of a regular expression, as in ^(bash|edit)$.
    const words = matcher.split("|").map((alternative) => alternative.replace(/^\^?(\((\?:)?)?|(\.\*)?\)?\$?$/g, ""));
    checkNames(
      "matcher",
      words.filter((word) => toolInAnyCase(word)),
      check,
    );
  }
}

const toolInAnyCase = (name: string): string | undefined =>
  [...TOOLS, ...MORE_TOOLS].find((tool) => tool.toLowerCase() === name.toLowerCase());

function checkRulePattern(rule: string, check: Checker): void {
  const { tool = "", pattern } = parseRule(rule) ?? {};
  if (!pattern) return;
  if (FILE_TOOLS.includes(tool)) checkGlobSyntax("if", pattern, check);
  if (tool === "WebFetch" && !/^(\*|domain:\s*([^/:\s]+|\[[\da-f:]+\])\s*)$/i.test(pattern))
    check.warn(
      "if",
      `if compares only the host of an address, and has ${pattern}. Write one such as domain:example.com.`,
    );
}

function checkNames(key: string, names: string[], check: Checker): void {
  for (const name of names) {
    const meant = name.includes("*")
      ? undefined
      : (toolInAnyCase(name) ?? nearMiss(name, TOOLS) ?? NATIVE_NAMES.get(name.toLowerCase()));
    if (!meant || names.includes(meant)) continue;
    const why = name.toLowerCase() === meant.toLowerCase() ? "is case-sensitive" : `names ${name}`;
    check.warn(key, `${key} ${why}, and agents call this tool ${meant}. Write ${meant}.`);
  }
}
