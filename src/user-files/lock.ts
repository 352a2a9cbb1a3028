import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lockSync } from "proper-lockfile";
import { monotonicMs } from "../base/duration.js";
import { codeOf } from "../base/errors.js";
import { HookrunError } from "../protocol/errors.js";
import type { Store } from "../state/store.js";
import { makeFoldersFor } from "./folders.js";

const GIVE_UP_MS = 60_000;

/** A holder renews its lock. One that has lost it all the same still checks each file before it replaces it. */
const OPTIONS = { realpath: false, stale: 5000, update: 1000, onCompromised: () => {} };

/** Waits for the one lock on a user's edits, and returns its release. */
export async function lockEdits(store: Store): Promise<() => void> {
  try {
    return await lockIn(store.folderOf("edits"));
  } catch (error) {
    if (error instanceof HookrunError) throw error;
  }
  // A state folder that is full or read-only does not stop an edit.
  return lockIn(join(tmpdir(), `hookrun-edits-${process.geteuid?.() ?? "user"}`)).catch((error: unknown) => {
    if (error instanceof HookrunError) throw error;
    const problem = `${store.folder}  cannot be written, nor can ${tmpdir()} (${codeOf(error)}).`;
    throw new HookrunError("config", `${problem} Make room in one of them, or make it writable, and try again.`);
  });
}

async function lockIn(folder: string): Promise<() => void> {
  const holder = join(folder, "holder");
  makeFoldersFor(holder, 0o700);
  for (const giveUpAt = monotonicMs() + GIVE_UP_MS; monotonicMs() < giveUpAt; await sleep(20 + Math.random() * 40)) {
    try {
      return tryLock(holder, join(folder, "gate"));
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
    }
  }
  throw new HookrunError("config", `${holder}.lock  is held by another hookrun. Try again once that one has ended.`);
}

/**
 * Two processes that break a stale lock at once can both get it (moxystudio/node-proper-lockfile#121), so they pass a
 * gate one at a time. The file `holder` names the lock's process, so that no one waits for one that was killed.
 */
function tryLock(holder: string, gate: string): () => void {
  const leaveGate = lockSync(gate, { ...OPTIONS, stale: 2000 });
  try {
    if (hasEnded(holder)) rmSync(`${holder}.lock`, { recursive: true, force: true });
    const release = lockSync(holder, OPTIONS);
    rmSync(holder, { force: true });
    // Without the name, the lock of a killed holder only takes longer to break.
    quietly(() => writeFileSync(holder, `${process.pid} ${hostname()}`, { flag: "wx" }));
    return () => {
      quietly(() => rmSync(holder));
      quietly(release);
    };
  } finally {
    quietly(leaveGate);
  }
}

function hasEnded(holder: string): boolean {
  try {
    const [pid, host] = readFileSync(holder, "utf8").split(" ");
    if (host === hostname()) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

function quietly(action: () => void): void {
  try {
    action();
  } catch {
    // A lock that is left behind goes stale.
  }
}
