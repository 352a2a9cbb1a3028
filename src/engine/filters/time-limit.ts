import { Script } from "node:vm";
import { formatDuration } from "../../base/duration.js";
import { codeOf } from "../../base/errors.js";
import type { Hook } from "../../protocol/hook.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Call, CallRequest } from "../call.js";
import { timeLeft } from "../deadline.js";

/** The limit on a pattern is halved down to this, which a sound one never needs. */
const LOWEST_LIMIT_MS = 50;
/**
 * A filter gets at least MIN_MS, even up to OVERTIME_MS past the deadline, so that a hook that does not match is
 * skipped rather than failed.
 */
const MIN_MS = 20;
const OVERTIME_MS = 250;
const SLOT = Symbol.for("hookrun.bounded");
const patternLimits = new WeakMap<CallRequest, number>();
let trampoline: Script | undefined;

export class TooSlow extends Error {}

export type TimedHook = Pick<Hook, "settings" | "timeoutMs">;

/**
 * Runs a user's pattern or expression under a watchdog. A timer could not stop a regular expression that backtracks.
 * A running pattern blocks the whole process, so without `maxMs` its limit is shorter than most hooks' timeouts, and
 * each one that runs out halves it for the rest of the call.
 */
export function withTimeLimit<T>(hook: TimedHook, call: Call, work: () => T, maxMs?: number): T {
  const patternLimit = patternLimits.get(call.request) ?? LIMITS.filterMs;
  const left = timeLeft(hook.settings, call);
  if (left < -OVERTIME_MS) throw new TooSlow("the deadline has passed");
  const timeout = Math.ceil(Math.max(MIN_MS, Math.min(maxMs ?? patternLimit, left)));
  trampoline ??= new Script('globalThis[Symbol.for("hookrun.bounded")]()');
  Reflect.set(globalThis, SLOT, work);
  try {
    return trampoline.runInThisContext({ timeout, displayErrors: false }) as T;
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    if (maxMs === undefined) patternLimits.set(call.request, Math.max(LOWEST_LIMIT_MS, patternLimit / 2));
    throw new TooSlow(`it took more than ${formatDuration(timeout)}`);
  } finally {
    Reflect.deleteProperty(globalThis, SLOT);
  }
}
