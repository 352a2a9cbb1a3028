import { syntaxOf } from "../../paths/glob-syntax.js";
import type { Checker } from "./checker.js";

/** Reports the globs of a key that are malformed, and warns of those that are unlikely to match what was meant. */
export function checkGlobs(key: string, globs: string[], check: Checker): void {
  for (const glob of globs.map((written) => written.trim())) {
    checkGlobSyntax(key, glob, check);
    if (/^!?$/.test(glob)) check.warn(key, `${key} has an empty glob. Fill it in, or remove it.`);
    if (/,\s|\*\S*[,|\s]\S*\*/.test(glob.replace(/\{.*\}|\(.*\)|\[.*\]/g, "")))
      check.warn(key, `${key} takes "${glob}" as one glob. Write several as a list.`);
    if (/\\[\w*]/.test(glob)) check.warn(key, `${key} has a backslash in ${glob}. Part folders with /.`);
    if (/^!?\$\{?[A-Z]/.test(glob))
      check.warn(key, `${key} does not expand the variable in ${glob}. Start from the workspace root, or from ~/.`);
    if (/^!?\/[^/]*\.[^/]*$/.test(glob))
      check.warn(key, `${key} takes ${glob} from the root of the disk. For the workspace's, remove the slash.`);
  }
}

export function checkGlobSyntax(key: string, glob: string, check: Checker): void {
  const { error, unclosed } = syntaxOf(glob.replace(/^!/, ""));
  if (error) check.error(key, `${key} has "${glob}", which ${error}`);
  else if (unclosed)
    check.warn(key, `${key} takes the unclosed ${unclosed} in ${glob} as text. Close it, or write \\${unclosed}.`);
}
