import { existsSync, readdirSync, type Dirent } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import { absolutePath, withoutTildeDetour, type Folders, type PathReader } from "../common/paths.js";

/**
 * Gemini 0.72 searches the first 50 folders that its ignore files leave. hookrun does not read those files, so it has
 * to look further.
 */
const MAX_FOLDERS = 5000;

/** The file of `read_file`, `write_file`, and a `replace` that creates one. */
export const filePaths: PathReader = (path, folders) => [fileOf(cleaned(path, folders), folders)];

/** The folder of `grep_search`, which takes no `@`. */
export const searchPaths: PathReader = (path, folders) => [fileOf(path, folders)];

/** The file of `replace`. Where a relative path names none, Gemini looks for a file whose path ends with that text. */
export const editedPaths: PathReader = (path, folders) => {
  const written = cleaned(path, folders);
  const direct = fileOf(written, folders);
  if (isAbsolute(path)) return [direct];
  const found = existsSync(direct) ? [direct] : filesEndingWith(written, folders.cwd);
  // Gemini decodes what it has found once more.
  return found.length > 0 ? found.map(decoded) : [direct];
};

const fileOf = (path: string, folders: Folders): string => decoded(absolutePath(withoutTildeDetour(path), folders));

/** Gemini decodes percent signs in the whole path, or nowhere if one of them is malformed. */
function decoded(path: string): string {
  try {
    return resolve(decodeURIComponent(path));
  } catch {
    return path;
  }
}

/** Gemini drops NUL characters, and a leading `@` with the slashes after it, unless a file or folder has that name. */
function cleaned(given: string, { cwd }: Folders): string {
  const path = given.replaceAll("\0", "");
  if (!path.startsWith("@")) return path;
  const rest = path.replace(/^@[\\/]*/, "");
  const [first = ""] = path.split(/[\\/]/, 1);
  const isLiteral = existsSync(resolve(cwd, path)) || (first !== "@" && existsSync(join(cwd, first)));
  return isLiteral || rest === "" ? path : rest;
}

/** The ending need not start at a folder: `en/a.ts` finds `gen/a.ts`. */
function filesEndingWith(ending: string, root: string): string[] {
  const slashed = (path: string) => path.replaceAll("\\", "/");
  const [name, tail] = [basename(ending), slashed(ending)];
  const found: string[] = [];
  const queue = [root];
  // Packages are large and mostly ignored, so they come last and cannot crowd out the project's own folders.
  const packages: string[] = [];
  for (let count = 0; count < MAX_FOLDERS; count++) {
    if (count === queue.length) queue.push(...packages.splice(0));
    const folder = queue[count];
    if (folder === undefined) break;
    for (const entry of entriesOf(folder)) {
      if (entry.isDirectory() && entry.name !== ".git")
        (entry.name === "node_modules" ? packages : queue).push(join(folder, entry.name));
      else if (entry.isFile() && entry.name === name) found.push(join(folder, name));
    }
  }
  return found.filter((path) => slashed(path).endsWith(tail));
}

/** Like Gemini, this passes over a folder that cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
