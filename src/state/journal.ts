import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { randomId } from "../base/fingerprint.js";
import type { Area } from "./areas.js";
import type { Store } from "./store.js";

/** JSON lines that many processes append to, as `AREA/current.jsonl` and a bounded number of older files. */
export interface Journal {
  readonly area: Area;
  readonly fileBytes: number;
  readonly olderFiles: number;
}

const CURRENT = "current.jsonl";
export const NEWLINE = 0x0a;

/** Appends whole lines in one write, which the system does not interleave with another's. */
export function append(store: Store, journal: Journal, lines: string): void {
  const folder = store.folderOf(journal.area);
  store.change(() => {
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
    const fd = openSync(join(folder, CURRENT), "a+", 0o600);
    try {
      const { size, ino } = fstatSync(fd);
      writeFileSync(fd, endsTorn(fd, size) ? `\n${lines}` : lines);
      if (size > journal.fileBytes) rotate(store, journal, ino);
    } finally {
      closeSync(fd);
    }
  });
}

/** A killed process or a full disk can leave half a line, which would corrupt the next line if the two were joined. */
function endsTorn(fd: number, size: number): boolean {
  const last = new Uint8Array(1);
  return size > 0 && readSync(fd, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

/** The journal's files, oldest first. */
export function filesOf(store: Store, journal: Journal): string[] {
  const folder = store.folderOf(journal.area);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".jsonl")) : [];
  return names.sort().map((name) => join(folder, name));
}

/** Each older file gets a name of its own, so two processes that rotate at once overwrite nothing. */
function rotate(store: Store, journal: Journal, inode: number): void {
  const current = join(store.folderOf(journal.area), CURRENT);
  try {
    if (statSync(current).ino !== inode) return;
    renameSync(current, join(store.folderOf(journal.area), `${Date.now()}-${randomId()}.jsonl`));
  } catch {
    return; // The other process was first.
  }
  const older = filesOf(store, journal).filter((file) => file !== current);
  for (const file of older.slice(0, -journal.olderFiles)) rmSync(file, { force: true });
}
