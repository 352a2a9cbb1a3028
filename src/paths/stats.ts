import { lstatSync, type Stats } from "node:fs";

/** What is at a path, without following a link there. Undefined if nothing can be found. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
