import { basename } from "node:path";
import { wildcard } from "../../config/patterns.js";
import { SHELLS, simpleCommands } from "../../shell/simple-commands.js";

/** A longer command is not parsed: `runsAny` takes it to match, and `runsOnly` takes it not to. */
const MAX_CHARS = 100_000;
const MAX_DEPTH = 3;
/** How many words after a wrapper may be its own options. */
const MAX_OPTIONS = 12;
const WRAPPERS = ["sudo", "doas", "env", "timeout", "nice", "nohup", "stdbuf", "xargs", "command", "exec", "eval"];
const SUBSTITUTION = /\$\(|`/;
/** A run of words that holds no substitution, no separator and no redirection other than `2>&1`. */
const PLAIN_WORDS = /(?:2>&1(?![^\s;&|])|[\p{L}\w \t./:=@%+,^~*?-]|'[^']*'|"[^"`$\\]*")+/gu;

/**
 * Whether a shell text runs any command that matches the pattern. Returns undefined if no visible command does, but the
 * text has a substitution that could produce one.
 */
export function runsAny(pattern: string, text: string): boolean | undefined {
  if (text.length > MAX_CHARS || [text.trim(), ...commandsIn(text, 0)].some(fitting(pattern))) return true;
  return SUBSTITUTION.test(text) ? undefined : false;
}

/** Whether a shell text holds only commands that match the pattern, with no substitution or file redirection. */
export function runsOnly(pattern: string, text: string): boolean {
  if (text.length > MAX_CHARS || /[^&|;\n]/.test(text.replace(PLAIN_WORDS, ""))) return false;
  const commands = (text.match(PLAIN_WORDS) ?? []).map((command) => command.trim()).filter(Boolean);
  return commands.length > 0 && commands.every(fitting(pattern));
}

function fitting(pattern: string): (command: string) => boolean {
  // `git *` and the older `git:*` also match `git` alone.
  const patterns = /[ :]\*$/.test(pattern) ? [pattern.slice(0, -2), `${pattern.slice(0, -2)} *`] : [pattern];
  const expressions = patterns.map(wildcard);
  return (command) => expressions.some((expression) => expression.test(command));
}

/** Each command of a chain, with those inside substitutions, behind wrappers and in `sh -c`. */
function commandsIn(text: string, depth: number): string[] {
  const outer = text.replace(/\$\([^()]*\)|`[^`]*`/g, "_");
  const sources = new Set([outer, ...text.split(SUBSTITUTION).slice(1)]);
  return [...sources]
    .flatMap(simpleCommands)
    .flatMap(unwrapped)
    .flatMap(([program = "", ...args]) => {
      const code = SHELLS.includes(basename(program))
        ? args.find((_, at) => /^-\w*c$/.test(args[at - 1] ?? ""))
        : undefined;
      const inner = code !== undefined && depth < MAX_DEPTH ? commandsIn(code, depth + 1) : [];
      return [[program, ...args].join(" "), [basename(program), ...args].join(" "), ...inner];
    });
}

/** A wrapper's options are not known, so its command may start at any word. */
const unwrapped = (words: string[]): string[][] =>
  WRAPPERS.includes(basename(words[0] ?? "")) ? words.slice(0, MAX_OPTIONS).map((_, at) => words.slice(at)) : [words];
