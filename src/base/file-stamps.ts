import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** Bounds the work for a plugin whose folder is a whole project. The files nearest its top count. */
const MAX_FILES = 2000;
const NOT_ITS_OWN = ["node_modules", ".git", "__pycache__"];

/** A file's path, followed by its size and times unless it cannot be read. */
export type FileStamp = [path: string, ...stats: number[]];

/** What tells whether these files, or those below these folders, have changed. */
export function* stampsOf(starts: readonly string[]): Generator<FileStamp> {
  const paths = [...starts];
  for (const path of paths) {
    try {
      const stats = statSync(path);
      if (!stats.isDirectory()) yield [path, stats.size, stats.mtimeMs, stats.ctimeMs];
      else if (paths.length < MAX_FILES) {
        const names = readdirSync(path).filter((name) => !NOT_ITS_OWN.includes(name));
        paths.push(...names.slice(0, MAX_FILES - paths.length).map((name) => join(path, name)));
      }
    } catch {
      yield [path];
    }
  }
}
