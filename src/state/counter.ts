import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, writeSync } from "node:fs";
import { fingerprint } from "../base/fingerprint.js";
import type { Store } from "./store.js";

/**
 * The next number of a counter, from 1, different for each caller however many run at once. Undefined if it cannot be kept.
 * Every call with a session takes one, and this costs a tenth of a locked update.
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

/** Where our byte ended: the file's size, less what others have appended since. Node has no lseek to ask. */
function offsetOf(fd: number): number {
  const scrap = Buffer.allocUnsafe(256);
  let behind = 0;
  for (;;) {
    const { size } = fstatSync(fd);
    const more = readSync(fd, scrap, 0, scrap.length, null);
    if (more === 0) return size - behind;
    behind += more;
  }
}
