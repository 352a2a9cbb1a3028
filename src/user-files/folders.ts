import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { isWithin } from "../paths/names.js";
import { giveTo, ownerOfNew } from "./access.js";

/** A folder and those above it, innermost first, for as long as they pass a test. */
const upFrom = (folder: string, passes: (folder: string) => boolean): string[] =>
  folder !== dirname(folder) && passes(folder) ? [folder, ...upFrom(dirname(folder), passes)] : [];

/** The folders that must be made before a file can be, innermost first. */
export const missingFolders = (path: string): string[] => upFrom(dirname(path), (folder) => !existsSync(folder));

/** The folders from a file's own up to `outermost`, and none if the file is not in it. */
export const foldersUpTo = (outermost: string, path: string): string[] =>
  upFrom(dirname(path), (folder) => isWithin(outermost, folder));

export function makeFoldersFor(path: string, mode?: number): void {
  for (const folder of missingFolders(path).reverse()) {
    mkdirSync(folder, { recursive: true, mode });
    giveTo(ownerOfNew(folder), folder);
  }
}

export function removeEmptyFolders(folders: readonly string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      rmdirSync(folder);
    } catch {
      // It holds something, or it is gone.
    }
  }
}
