import { lstatSync, readlinkSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf } from "../../base/errors.js";

const NO_ENTRY = ["ENOENT", "ENOTDIR", "ENAMETOOLONG"];

/**
 * What keeps hookrun from telling whether a file is there: a dangling link or a closed folder on its way, or an I/O
 * error. Undefined if the file is there, or is surely gone. The text goes after the name of the file.
 */
export function obstacleTo(file: string): string | undefined {
  let failure: string | undefined;
  for (let path = file; path !== dirname(path); path = dirname(path)) {
    const code = failureOf(() => lstatSync(path));
    if (code !== undefined) {
      if (!NO_ENTRY.includes(code)) failure = code;
      continue;
    }
    const behindLink = failureOf(() => statSync(path));
    if (behindLink !== undefined && !failureOf(() => readlinkSync(path))) {
      const link = `${path === file ? "it" : path} is a link to ${readlinkSync(path)}`;
      return NO_ENTRY.includes(behindLink)
        ? `cannot be read: ${link}, which does not exist. Mend the link, or delete it.`
        : `cannot be read (${behindLink}): ${link}, which cannot be reached.`;
    }
    if (failure === "EACCES") return `cannot be read (EACCES): the folder ${path} is closed. Correct its permissions.`;
    break;
  }
  return failure && `cannot be read (${failure}).`;
}

/** Whether a folder lists this name, even as a dangling link. It costs one system call, as `existsSync` does. */
export function isListed(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** Whether a folder above this path is closed, so that nothing can be known of it. */
export const isClosedOff = (path: string): boolean => failureOf(() => lstatSync(path)) === "EACCES";

function failureOf(call: () => unknown): string | undefined {
  try {
    return void call();
  } catch (error) {
    return codeOf(error) ?? messageOf(error);
  }
}
