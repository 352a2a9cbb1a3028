import { Script } from "node:vm";
import { formatDuration } from "../../base/duration.js";
import { codeOf } from "../../base/errors.js";
import type { Hook } from "../../protocol/hook.js";
import type { Call } from "../call.js";
import { timeLeft } from "../deadline.js";

/** A running pattern blocks the whole process, so its limit is shorter than most hooks' timeouts. */
const MAX_MS = 1000;
/**
 * A filter gets at least MIN_MS, even up to OVERTIME_MS past the deadline, so that a hook that does not match is
 * skipped rather than failed.
 */
const MIN_MS = 20;
const OVERTIME_MS = 250;
const SLOT = Symbol.for("hookrun.bounded");
let trampoline: Script | undefined;

export class TooSlow extends Error {}

export type TimedHook = Pick<Hook, "settings" | "timeoutMs">;

/**
 * Runs a user's pattern or expression under a watchdog. A timer could not stop a regular expression that backtracks.
 */
export function withTimeLimit<T>(hook: TimedHook, call: Call, work: () => T, maxMs = MAX_MS): T {
  const left = timeLeft(hook.settings, call);
  if (left < -OVERTIME_MS) throw new TooSlow("the deadline has passed");
  const timeout = Math.ceil(Math.max(MIN_MS, Math.min(maxMs, left)));
  trampoline ??= new Script('globalThis[Symbol.for("hookrun.bounded")]()');
  Reflect.set(globalThis, SLOT, work);
  try {
    return trampoline.runInThisContext({ timeout, displayErrors: false }) as T;
  } catch (error) {
    throw codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT"
      ? new TooSlow(`it took more than ${formatDuration(timeout)}`)
      : error;
  } finally {
    Reflect.deleteProperty(globalThis, SLOT);
  }
}
