import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import { fingerprint } from "../base/fingerprint.js";
import type { Store } from "./store.js";

/**
 * The next number of a counter, starting at 1 and unique even among concurrent callers. Undefined if it cannot be
 * stored. Every call with a session takes a number, so this appends a byte to a file, which costs a tenth of a locked
 * update.
 */
export function nextNumber(store: Store, key: string): number | undefined {
  let number: number | undefined;
  store.change(() => {
    const folder = store.folderOf("counters-v1");
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
    const fd = openSync(`${folder}/${fingerprint(key)}`, "a+", 0o600);
    try {
      writeSync(fd, ".");
      number = offsetOf(fd);
    } finally {
      closeSync(fd);
    }
  });
  return number;
}

/**
 * The offset just past the byte that this process appended: the file's size, less what others have appended since. Node
 * has no lseek to report it directly.
 */
function offsetOf(fd: number): number {
  const scratch = Buffer.allocUnsafe(256);
  let appendedSince = 0;
  for (;;) {
    const { size } = fstatSync(fd);
    const more = readSync(fd, scratch, 0, scratch.length, null);
    if (more === 0) return size - appendedSince;
    appendedSince += more;
  }
}
