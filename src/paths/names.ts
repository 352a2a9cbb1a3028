import { sep } from "node:path";

/** The usual file systems of macOS and Windows ignore case. */
export const IGNORES_CASE = process.platform !== "linux";

const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

/** The names that a path is made of. `.` is left out, and `..` is kept. */
export const namesOf = (path: string): string[] => path.split(SEPARATOR).filter((name) => name !== "" && name !== ".");

export const sameText = (one: string, other: string): boolean =>
  one === other || (IGNORES_CASE && one.toLowerCase() === other.toLowerCase());

/** The part of a path below a folder: empty for the folder itself, and undefined outside it. Both are normalised. */
export function partBelow(folder: string, path: string): string | undefined {
  if (sameText(folder, path)) return "";
  const start = folder.endsWith(sep) ? folder : folder + sep;
  return sameText(start, path.slice(0, start.length)) ? path.slice(start.length) : undefined;
}

export const isWithin = (folder: string, path: string): boolean => partBelow(folder, path) !== undefined;
