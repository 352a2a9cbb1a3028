import { basename, posix } from "node:path";
import type { Script } from "../../protocol/hook.js";
import { SHELLS, simpleCommands } from "../../shell/simple-commands.js";

interface Command {
  command: string;
  args?: string[];
}

const SHELL_READERS = [...SHELLS, "source", "."];
const INTERPRETERS = /^(python[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|pwsh|fish|osascript|Rscript)$/;
/** Programs that run the command that follows their own options. */
const WRAPPERS = /^(env|exec|command|nice|nohup|timeout|sudo|xargs|npx|bunx|pnpm|uv|uvx|poetry|pipenv|go)$/;
/** Programs whose script is the value of `-f`. */
const FILTERS = /^(jq|g?awk|sed)$/;
/** Options after which the code is on the command line or in a module, not in a file. */
const INLINE = /^(-[a-zA-Z]?[cemp]|--eval|--print)$/;
/** Options whose value is not the script. */
const WITH_VALUE = /^(-[a-z]*o|-[WXIr]|--(require|import|loader|with|python|project|directory|env-file|config))$/;
const SCRIPT_FILE = /\.(sh|bash|py|[cm]?[jt]s|rb|pl|php|lua|ps1|go)$/;
/** How commands written for Codex name the repository's root. */
const GIT_ROOT = /\$\(git rev-parse --show-toplevel\)|`git rev-parse --show-toplevel`/g;

/**
 * The files that a command runs: programs given by a path, and what it hands to an interpreter. Files that it only
 * reads or writes are not among them, and neither is what those scripts load in turn.
 */
export function scriptsOf(command: Command, env: Record<string, unknown> = {}): Script[] {
  const scripts: Script[] = [];
  let folder = ".";
  for (const written of commandsOf(command)) {
    const words = written.map((word) =>
      word.replace(/\$\{(\w+)\}/g, (whole, name: string) => (typeof env[name] === "string" ? env[name] : whole)),
    );
    if (words[0] === "cd") folder = within(folder, words[1] ?? "~");
    else scripts.push(...runBy(words).map((script) => ({ ...script, path: within(folder, script.path) })));
  }
  return scripts;
}

/** The first script of a command, else its first program. */
export function commandName(command: Command): string {
  return scriptsOf(command)[0]?.path ?? commandsOf(command).find(([program]) => program !== "cd")?.[0] ?? "";
}

const commandsOf = ({ command, args }: Command): string[][] =>
  args ? [[command, ...args]] : simpleCommands(command.replace(GIT_ROOT, "$${HOOKRUN_GIT_ROOT}"));

const within = (folder: string, path: string): string =>
  folder === "." || /^[/~$]/.test(path) ? path : `${folder}/${path}`;

function runBy([program, ...args]: string[]): Script[] {
  if (program === undefined) return [];
  const name = basename(program);
  const own: Script[] = program.includes("/") && !/[*?]/.test(program) ? [{ path: program, runner: "system" }] : [];
  const isOperand = (word: string, index: number) =>
    !/^[-+]|^(run|exec)$|^\d+[smh]?$|^\w+=/.test(word) && !WITH_VALUE.test(args[index - 1] ?? "");
  const at = args.findIndex(isOperand);
  const operand = args[at];
  if (operand === undefined) return own;
  const options = args.slice(0, at);
  const handed = (): Script[] => {
    if (FILTERS.test(name))
      return args.flatMap((path, index) =>
        /^-[a-z]*f$/.test(args[index - 1] ?? "") ? [{ path, runner: "other" }] : [],
      );
    if (WRAPPERS.test(name))
      return SCRIPT_FILE.test(operand) && /^(uv|go)$/.test(name)
        ? [{ path: operand, runner: "other" }]
        : runBy(args.slice(at));
    if (SHELL_READERS.includes(name))
      return options.some((option) => /^-[a-z]*c/.test(option))
        ? scriptsOf({ command: operand })
        : [{ path: operand, runner: "shell" }];
    if (!INTERPRETERS.test(name) || options.some((option) => INLINE.test(option))) return [];
    return posix.extname(operand) !== "" || operand.includes("/") ? [{ path: operand, runner: "other" }] : [];
  };
  const scripts = handed();
  // Trust also binds an interpreter that is given by its path. The script comes first, as the hook is named after it.
  return [...scripts, ...own];
}
