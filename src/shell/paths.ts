import { statSync, type Stats } from "node:fs";
import { resolve } from "node:path";
import { firstUnknown } from "./word.js";

/** A path from a folder. Nothing is normalised past an unknown part, which may hold any number of folders. */
export function absolute(path: string, folder: string): string {
  if (firstUnknown(path) === 0) return path;
  const joined = path.startsWith("/") ? path : `${folder}/${path}`;
  const unknownAt = firstUnknown(joined);
  if (unknownAt === -1) return resolve(folder, path);
  const cut = joined.lastIndexOf("/", unknownAt);
  const rest = joined.slice(cut + 1).replace(/\/\.?(?=\/|$)/g, "");
  return cut <= 0 ? joined.slice(0, cut + 1) + rest : `${resolve(joined.slice(0, cut))}/${rest}`;
}

/** A stream or a sink, which is no file to guard. */
export const isStream = (path: string): boolean =>
  /^\/dev\/(null|zero|full|u?random|tty|std(in|out|err)|(fd|tcp|udp)\/.*)$/.test(path);

/** What is at a path, or undefined if nothing can be seen there. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;
