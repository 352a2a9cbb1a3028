import { realpathSync } from "node:fs";
import { dirname, isAbsolute, join, normalize, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { userOf } from "../../state/folders.js";
import type { ReceivedEvent } from "../adapter.js";

export type Folders = Pick<ReceivedEvent, "cwd" | "env">;

/**
 * Reads a path as an agent will, and gives the absolute path of the file. It gives several where hookrun cannot tell
 * which of them the agent will open, and never none.
 */
export type PathReader = (path: string, folders: Folders) => string[];

/** No system opens a longer path, so its links need not be followed. */
const MAX_PATH_CHARS = 4096;

const expandHome = (path: string, { env }: Folders): string =>
  path.startsWith("~/") ? userOf(env).home + path.slice(1) : path;

export const absolutePath = (path: string, folders: Folders): string => resolve(folders.cwd, expandHome(path, folders));

/**
 * Some tools remove `link/..` from a path as text. Others hand it to the system, which goes to the parent of the link's
 * target. One agent may have tools of both kinds, so both files count.
 */
export const plainPaths: PathReader = (path, folders) => {
  const asText = absolutePath(path, folders);
  if (sep !== "/" || path.length > MAX_PATH_CHARS || !path.split("/").includes("..")) return [asText];
  const expanded = expandHome(path, folders);
  const bySystem = expanded
    .split("/")
    .reduce((at, name) => (name === ".." ? parentOf(at) : join(at, name)), isAbsolute(expanded) ? "/" : folders.cwd);
  return [...new Set([asText, bySystem])];
};

/** The folder that `..` leads to, under the name that it was written with if that is the same folder. */
function parentOf(folder: string): string {
  try {
    const parent = dirname(realpathSync.native(folder));
    return parent === realpathSync.native(dirname(folder)) ? dirname(folder) : parent;
  } catch {
    return dirname(folder);
  }
}

/** To an agent that does not expand `~` it is a folder's name, so `~/../a` is in the working folder. */
export const withoutTildeDetour = (path: string): string => (path.startsWith("~/") ? normalize(path) : path);

/** The path of a `file://` URL. Any other text, and a URL that names no path, stays as it is. */
export function fromFileUrl(path: string): string {
  try {
    return path.startsWith("file://") ? fileURLToPath(path) : path;
  } catch {
    return path;
  }
}

/** The spaces that pi and OpenClaw take for an ordinary one. */
export const withPlainSpaces = (path: string): string => path.replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");
