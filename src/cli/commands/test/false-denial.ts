import { basename, isAbsolute } from "node:path";
import type { Action, Hook } from "../../../protocol/hook.js";
import type { Outcome } from "../../../protocol/outcome.js";

/** How dash, Python, Perl, awk and jq say that they cannot open the script that they were given. */
const CANNOT_OPEN =
  /^\S+: \d+: (\.: )?(cannot|Can't) open |^\S+: can't open file |^Can't open perl script |^\S*awk: .*(cannot|can't) open |^jq: (error: )?Could not open /;
/** How a shell says that it cannot start a program. */
const CANNOT_START = /^\S+: (line \d+: |\d+: )?.+: ((command )?not found|No such file or directory|Permission denied)$/;
/** A syntax error of bash or dash. The first group is the script, or the shell if the code was on its command line. */
const SYNTAX_ERROR =
  /^(.+?): (?:-c: |eval: )?(?:line )?\d+: (?:.+: )?(?:syntax error|unexpected EOF|conditional binary operator)/i;

/**
 * The complaint of a shell or an interpreter whose exit code was taken for the hook's denial. An agent's call is still
 * denied then, since a guard must not be lifted on a guess about text. A case must not pass on it.
 */
export function falseDenialOf({ hook, answer, exitCode, stderr = "" }: Outcome): string | undefined {
  const { action } = hook;
  if (action.kind !== "command" || answer.decision !== "deny" || !exitCode) return undefined;
  const lines = stderr.trim().split("\n");
  const namesOwnScript = (line: string) => hook.scripts.some(({ path }) => line.includes(`${basename(path)}: No such`));
  return lines.find(
    (line) =>
      CANNOT_OPEN.test(line) ||
      (CANNOT_START.test(line) && (exitCode === 126 || exitCode === 127 || namesOwnScript(line))) ||
      isOwnCode(SYNTAX_ERROR.exec(line)?.[1], hook, action),
  );
}

/** A hook may well deny because it found a syntax error in another file, as `bash -n` does. */
function isOwnCode(
  file: string | undefined,
  { scripts }: Hook,
  { command, args = [], shell }: Action & { kind: "command" },
): boolean {
  if (file === undefined) return false;
  const text = [command, ...args].join(" ");
  if (file === shell || (isAbsolute(file) && /^(ba)?sh$/.test(basename(file)))) return true;
  if (/sh +-n\b/.test(text)) return false;
  const named = [...text.split(/[\s"';&|()]+/), ...scripts.map(({ path }) => path)];
  return named.some((word) => basename(word) === basename(file));
}
