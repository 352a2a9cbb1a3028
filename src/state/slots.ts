import { randomId } from "../base/fingerprint.js";
import { LIMITS } from "../protocol/limits.js";
import { isHeld, leaseFor, type Lease } from "./lease.js";
import { fields, list, number, text } from "./shape.js";
import type { Format, Store } from "./store.js";

interface Slot extends Lease {
  id: string;
}

const SLOTS: Format<{ slots: Slot[] }> = {
  area: "background",
  version: 1,
  shape: fields({ slots: list(fields({ id: text, pid: number, until: number })) }),
};
const KEY = "slots";

/**
 * Runs a task in one of the user's background slots. Returns undefined if all are taken. If the state folder cannot be
 * written, there is no limit.
 */
export async function withSlot<T>(store: Store, timeoutMs: number, task: () => Promise<T>): Promise<T | undefined> {
  const mine: Slot = { id: randomId(), ...leaseFor(timeoutMs) };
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
