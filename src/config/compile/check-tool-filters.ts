import { nearMiss } from "../../base/near-miss.js";
import type { HookConfig } from "../../generated/config.js";
import { namesIn, parseRule } from "../patterns.js";
import { checkGlobs, checkGlobSyntax } from "./check-globs.js";
import type { Checker } from "./checker.js";

const TOOLS = ["Bash", "Read", "Write", "Edit"];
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
  checkNames("matcher", listed, check);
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
    const meant = name.includes("*") ? undefined : (nearMiss(name, TOOLS) ?? NATIVE_NAMES.get(name.toLowerCase()));
    if (!meant || names.includes(meant)) continue;
    const why = name.toLowerCase() === meant.toLowerCase() ? "is case-sensitive" : `names ${name}`;
    check.warn(key, `${key} ${why}, and agents call this tool ${meant}. Write ${meant}.`);
  }
}
