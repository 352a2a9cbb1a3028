import { nearMiss } from "../../base/near-miss.js";
import type { HookConfig } from "../../generated/config.js";
import { namesIn, parseRule } from "../patterns.js";
import { checkGlobs } from "./check-globs.js";
import type { Checker } from "./checker.js";

const TOOLS = ["Bash", "Read", "Write", "Edit"];
/** Agents' own names for those tools, which a hook sees only in `raw`. */
const NATIVE_NAMES = new Map([
  ["run_shell_command", "Bash"],
  ["shell", "Bash"],
  ["read_file", "Read"],
  ["write_file", "Write"],
  ["apply_patch", "Edit"],
]);

/** Warns of filters that are valid, but match no tool call of an agent. */
export function checkToolFilters(
  { matcher = "", files = [], if: rule = "" }: Partial<HookConfig>,
  check: Checker,
): void {
  const listed = namesIn(matcher) ?? [];
  checkNames("matcher", listed, check);
  checkNames("if", [parseRule(rule)?.tool ?? ""], check);
  const globs = [files].flat();
  if (globs.length > 0 && listed.join() === "Bash")
    check.warn("files", "files never matches Bash, which names no file. Use if or condition for its command.");
  checkGlobs("files", globs, check);
}

function checkNames(key: string, names: string[], check: Checker): void {
  for (const name of names) {
    const meant = name.includes("*") ? undefined : (nearMiss(name, TOOLS) ?? NATIVE_NAMES.get(name.toLowerCase()));
    if (!meant || names.includes(meant)) continue;
    const why = name.toLowerCase() === meant.toLowerCase() ? "is case-sensitive" : `names ${name}`;
    check.warn(key, `${key} ${why}, and agents call this tool ${meant}. Write ${meant}.`);
  }
}
