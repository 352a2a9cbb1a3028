import { basename, posix } from "node:path";
import { leadingWords, writtenCommands } from "../../shell/outline.js";

// A default id stands in users' logs, test cases and switches, so these rules must not change. That is why they do not
// use the shell reader, which finds more scripts with each release.

const SHELLS = /^(sh|bash|dash|zsh|ksh|source|\.)$/;
const INTERPRETERS = /^(python[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|pwsh|fish|osascript|Rscript)$/;
const WRAPPERS = /^(env|exec|command|nice|nohup|timeout|sudo|xargs|npx|bunx|pnpm|uv|uvx|poetry|pipenv|go)$/;
/** Programs whose script is the value of `-f`. */
const FILTERS = /^(jq|g?awk|sed)$/;
/** Options after which the code is on the command line or in a module. */
const INLINE = /^(-[a-zA-Z]?[cemp]|--eval|--print)$/;
const WITH_VALUE = /^(-[a-z]*o|-[WXIr]|--(require|import|loader|with|python|project|directory|env-file|config))$/;
const SCRIPT_FILE = /\.(sh|bash|py|[cm]?[jt]s|rb|pl|php|lua|ps1|go)$/;

/** The first script that a command plainly names, else its first program. One that is nested too deeply has no name. */
export function commandName(command: string, args?: string[]): string {
  try {
    const script = args ? scriptOf([command, ...args]) : firstScriptIn(command);
    return script ?? (args ? [command] : leadingWords(command)).find((program) => program !== "cd") ?? "";
  } catch (error) {
    if (error instanceof RangeError) return "";
    throw error;
  }
}

const firstScriptIn = (text: string): string | undefined => writtenCommands(text).map(scriptOf).find(Boolean);

function scriptOf([program = "", ...args]: string[]): string | undefined {
  return scriptHandedTo(basename(program), args) ?? (/^[^*?]*\/[^*?]*$/.test(program) ? program : undefined);
}

function scriptHandedTo(program: string, args: string[]): string | undefined {
  const at = args.findIndex(
    (word, index) => !/^[-+]|^(run|exec)$|^\d+[smh]?$|^\w+=/.test(word) && !WITH_VALUE.test(args[index - 1] ?? ""),
  );
  const [operand, options] = [args[at], args.slice(0, at)];
  if (operand === undefined) return undefined;
  if (FILTERS.test(program)) return args.find((_, index) => /^-[a-z]*f$/.test(args[index - 1] ?? ""));
  if (WRAPPERS.test(program))
    return SCRIPT_FILE.test(operand) && /^(uv|go)$/.test(program) ? operand : scriptOf(args.slice(at));
  if (SHELLS.test(program))
    return options.some((option) => /^-[a-z]*c/.test(option)) ? firstScriptIn(operand) : operand;
  if (!INTERPRETERS.test(program) || options.some((option) => INLINE.test(option))) return undefined;
  return posix.extname(operand) !== "" || operand.includes("/") ? operand : undefined;
}
