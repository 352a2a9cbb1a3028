import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { isRefusal } from "../../protocol/answer.js";
import { isCritical, type Hook, type Script } from "../../protocol/hook.js";
import { failed, type AttemptResult } from "../../protocol/outcome.js";
import { readText, type Output } from "../../protocol/output.js";

export interface Defect {
  cause: string;
  fix: string;
}

/** Why a script cannot run, if its file shows it. */
export function defectOf({ path, runner }: Script): Defect | undefined {
  if (!existsSync(path))
    return { cause: `${path} does not exist`, fix: "Restore it, or correct the path in the config." };
  const stats = statSync(path);
  if (!stats.isFile() || runner === "other") return undefined;
  if (runner === "system" && process.platform !== "win32" && (stats.mode & 0o111) === 0) {
    return { cause: `${path} is not executable`, fix: "Give it its run bit with chmod +x." };
  }
  const head = headOf(path);
  if (/^[^\n\0]*\r\n/.test(head)) return { cause: `${path} has CRLF line ends`, fix: "Save it with LF line ends." };
  if (runner === "system" && head.startsWith("\uFEFF#!")) {
    return { cause: `${path} has a byte order mark before its #! line`, fix: "Save it as UTF-8 without one." };
  }
  return undefined;
}

/**
 * Tells a script that could not run from one that ran and refused: Python and sh exit 2 for a missing or mangled
 * script, which is also the code for a denial.
 */
export function diagnose(hook: Hook, { stdout, stderr, exit }: Output): AttemptResult | undefined {
  if (hook.output === "auto" && isRefusal(readText(hook, stdout).answer)) return undefined;
  // A command such as `./guard.sh || exit 2` asks for a denial even where its script cannot run. A critical hook's
  // failure is one already, and names the cause.
  if (exit === 2 && hook.output === "auto" && !isCritical(hook) && spellsOutDenial(hook)) return undefined;
  for (const script of hook.scripts) {
    const defect = exit === 0 && (script.runner !== "shell" || !existsSync(script.path)) ? undefined : defectOf(script);
    // A command may name a script that it never reached, in which case its stderr is about something else.
    const blamed = stderr.trim() === "" || stderr.includes(basename(script.path)) || /\r|\\r/.test(stderr);
    if (defect && blamed) return cannotStart(defect);
  }
  return undefined;
}

const spellsOutDenial = ({ action }: Hook): boolean =>
  action.kind === "command" && /\bexit +2\b/.test([action.command, ...(action.args ?? [])].join(" "));

/** Turns the error code of a failed spawn into a failure that names the cause and, where known, the fix. */
export function explainLaunch(hook: Hook, program: string, code: string): AttemptResult {
  if (!existsSync(hook.cwd))
    return cannotStart({ cause: `its folder ${hook.cwd} does not exist`, fix: "Correct `cwd`." });
  const defect = hook.scripts.map(defectOf).find(Boolean);
  if (defect) return cannotStart(defect);
  if (code !== "ENOENT") return failed("launch", `could not start: ${code}`);
  const fix = /\s/.test(program)
    ? "With `args`, and in `commands`, `command` is the program alone."
    : "Install it, or give its full path.";
  return cannotStart({ cause: `${program} was not found`, fix });
}

const cannotStart = ({ cause, fix }: Defect): AttemptResult => failed("launch", `could not start: ${cause}`, fix);

function headOf(path: string): string {
  try {
    const [fd, head] = [openSync(path, "r"), Buffer.alloc(1024)];
    const length = readSync(fd, head);
    closeSync(fd);
    return head.toString("utf8", 0, length);
  } catch {
    return "";
  }
}
