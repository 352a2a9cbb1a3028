import { randomId } from "../base/fingerprint.js";
import { LIMITS } from "../protocol/limits.js";
import type { Format, Store } from "./store.js";

interface Slot {
  id: string;
  pid: number;
  /** When the slot expires. This frees a slot whose supervisor was killed and whose pid has been reused. */
  until: number;
}

const SLOTS: Format<{ slots: Slot[] }> = { area: "background", version: 1, required: ["slots"] };
const KEY = "slots";
const SLACK_MS = 5000;

/**
 * Runs a task in one of the user's background slots. Returns undefined if all are taken. If the state folder cannot be
 * written, there is no limit.
 */
export async function withSlot<T>(store: Store, timeoutMs: number, task: () => Promise<T>): Promise<T | undefined> {
  const mine: Slot = { id: randomId(), pid: process.pid, until: Date.now() + timeoutMs + SLACK_MS };
  let full = false;
  store.update(SLOTS, KEY, (record) => {
    const slots = (record?.slots ?? []).filter(isHeld);
    full = slots.length >= LIMITS.backgroundHooks;
    return { slots: full ? slots : [...slots, mine] };
  });
  if (full) return undefined;
  try {
    return await task();
  } finally {
    store.update(SLOTS, KEY, (record) => ({ slots: (record?.slots ?? []).filter(({ id }) => id !== mine.id) }));
  }
}

function isHeld({ pid, until }: Slot): boolean {
  try {
    return until > Date.now() && process.kill(pid, 0);
  } catch {
    return false;
  }
}
