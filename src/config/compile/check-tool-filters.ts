import { nearMiss } from "../../base/near-miss.js";
import type { HookConfig } from "../../generated/config.js";
import { namesIn, parseRule } from "../patterns.js";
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
  for (const glob of globs) {
    if (/\\[\w*]/.test(glob)) check.warn("files", `files has a backslash in ${glob}. Part folders with /.`);
    if (/^!?\$\{?[A-Z]/.test(glob))
      check.warn("files", `files does not expand the variable in ${glob}. Start from the workspace root, or from ~/.`);
    if (/^!?\/[^/]*\.[^/]*$/.test(glob))
      check.warn("files", `files takes ${glob} from the root of the disk. For the workspace's, remove the slash.`);
  }
}

function checkNames(key: string, names: string[], check: Checker): void {
  for (const name of names) {
    const meant = name.includes("*") ? undefined : (nearMiss(name, TOOLS) ?? NATIVE_NAMES.get(name.toLowerCase()));
    if (!meant || names.includes(meant)) continue;
    const why = name.toLowerCase() === meant.toLowerCase() ? "is case-sensitive" : `names ${name}`;
    check.warn(key, `${key} ${why}, and agents call this tool ${meant}. Write ${meant}.`);
  }
}
