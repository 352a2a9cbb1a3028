import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { monotonicMs } from "../base/duration.js";
import { codeOf } from "../base/errors.js";
import { randomId } from "../base/fingerprint.js";
import { LIMITS, MIB } from "../protocol/limits.js";

/** How long one owner may hold a lock before it is presumed dead and the lock is broken. */
const STALE_LOCK_MS = 200;
/** The owner of a large record's lock is given this much longer, or none could ever finish. */
const STALE_MS_PER_MIB = 100;
/** A call's last writes may wait this long past its deadline, which is enough to break a dead owner's lock. */
const OVERTIME_MS = 300;
const MAX_PAUSE_MS = 30;

/**
 * Replaces `file` with `next()`, with no other process doing the same in between.
 *
 * The lock is the folder `FILE.lock`, and the one file in it is its owner's draft. Renaming the draft over `file`
 * commits and unlocks in one step. So breaking a lock, by deleting the draft, is always safe: a killed owner has
 * changed nothing, and one that was merely slow finds its draft gone and starts again.
 */
export function replaceLocked(file: string, next: () => string, deadlineAt: number): void {
  const giveUpAt = Math.min(monotonicMs() + LIMITS.lockMs, deadlineAt + OVERTIME_MS);
  while (!tryReplace(file, next, giveUpAt));
}

export const lockOf = (file: string): string => `${file}.lock`;

function tryReplace(file: string, next: () => string, giveUpAt: number): boolean {
  const [owner, lock] = [randomId(), lockOf(file)];
  const staging = `${file}.${owner}.tmp`;
  mkdirSync(staging, { recursive: true, mode: 0o700 });
  try {
    const draft = openSync(join(staging, owner), "wx", 0o600);
    try {
      acquire(staging, file, giveUpAt);
      writeFileSync(draft, next());
    } finally {
      closeSync(draft);
    }
    renameSync(join(lock, owner), file);
    return true;
  } catch (error) {
    for (const path of [staging, join(lock, owner)]) rmSync(path, { recursive: true, force: true });
    if (codeOf(error) === "ENOENT" && monotonicMs() < giveUpAt) return false;
    throw error;
  } finally {
    removeIfEmpty(lock);
  }
}

function acquire(staging: string, file: string, giveUpAt: number): void {
  const lock = lockOf(file);
  let holder: { name?: string; staleAt: number } = { staleAt: 0 };
  for (let tries = 1; ; tries++) {
    try {
      // A folder can be renamed only over nothing, or over an empty one.
      return renameSync(staging, lock);
    } catch (error) {
      if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(codeOf(error) ?? "")) throw error;
    }
    if (monotonicMs() > giveUpAt) throw new Error(`${file} stayed locked for too long`);
    const [name] = readdirSync(lock);
    if (name === undefined) removeIfEmpty(lock);
    else if (name !== holder.name) holder = { name, staleAt: monotonicMs() + staleAfterMs(file) };
    else if (monotonicMs() > holder.staleAt) rmSync(join(lock, name), { recursive: true, force: true });
    // The pauses grow, so that those who wait leave the processor to the owner.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * Math.min(2 + tries, MAX_PAUSE_MS));
  }
}

const staleAfterMs = (file: string): number =>
  STALE_LOCK_MS + (STALE_MS_PER_MIB * (statSync(file, { throwIfNoEntry: false })?.size ?? 0)) / MIB;

function removeIfEmpty(lock: string): void {
  try {
    rmdirSync(lock);
  } catch {
    // Another process has already taken or removed the lock.
  }
}
