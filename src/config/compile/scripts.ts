import { PastLimit } from "../../protocol/errors.js";
import type { Script } from "../../protocol/hook.js";
import { read } from "../../shell/read.js";
import { shown, unknown } from "../../shell/word.js";
import type { Checker } from "./checker.js";

interface Command {
  command: string;
  args?: string[];
}

/** The variables whose values only the hook's layer can tell. They stay in a path, which is resolved later. */
const FOLDER_VARIABLES = [
  ...["HOOKRUN_PROJECT_DIR", "HOOKRUN_CONFIG_DIR", "HOOKRUN_PLUGIN_ROOT"],
  ...["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"],
];

/**
 * The files that a command runs: programs given by a path, and what it hands to an interpreter. Files that it only
 * reads or writes are not among them, and neither is what those scripts load in turn.
 */
export function scriptsOf({ command, args }: Command, env: Record<string, unknown> = {}): Script[] {
  const variables = Object.fromEntries([
    ["HOME", unknown("~")],
    ...FOLDER_VARIABLES.map((name) => [name, unknown(`\${${name}}`)] as const),
    ...Object.entries(env).filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  ]);
  const place = { folder: unknown("."), project: unknown("${HOOKRUN_GIT_ROOT}"), variables, usesDisk: false };
  const found = read(args ? { words: [command, ...args] } : { shell: command }, place).scripts;
  const paths = found.map((script) => ({ ...script, path: shown(script.path).replace(/^\.\/(?=.)/, "") }));
  return [...new Map(paths.map((script) => [script.path, script])).values()].filter(({ path }) => !/[*?]/.test(path));
}

/** A command that is too large to follow is an error of its own hook or server, since trust could not bind it. */
export function checkedScriptsOf(command: Command, env: Record<string, unknown> | undefined, check: Checker): Script[] {
  try {
    return scriptsOf(command, env);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    return check.error("command", `command ${error.message}. Move it into a script.`) ?? [];
  }
}
