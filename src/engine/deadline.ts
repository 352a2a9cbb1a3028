import { monotonicMs } from "../base/duration.js";
import { eventKey } from "../protocol/events.js";
import type { Hook, Settings } from "../protocol/hook.js";
import type { Call } from "./call.js";
import { hooksOn } from "./filters/caller.js";

/** The smaller of the call's deadline and that of a layer, in milliseconds from the start of the call. */
export function deadlineOf({ deadlinesMs }: Settings, call: Call): number {
  if (call.inBackground) return Infinity;
  const key = eventKey(call.event.name);
  const ofLayer = Object.hasOwn(deadlinesMs, key) ? deadlinesMs[key] : deadlinesMs["*"];
  return Math.min(ofLayer ?? Infinity, call.request.deadlineMs ?? Infinity);
}

/** When the last of these hooks that is on the call's event runs out of time. hookrun's own work ends there too. */
export function lastDeadlineOf(hooks: readonly Hook[], call: Call): number {
  const layers = new Set(hooksOn(call.event.name, hooks).map(({ settings }) => settings));
  if (layers.size === 0) return call.request.deadlineMs ?? Infinity;
  return Math.max(...[...layers].map((settings) => deadlineOf(settings, call)));
}

export const timeLeft = (settings: Settings, call: Call): number => deadlineOf(settings, call) - timeSinceStart(call);

export const timeSinceStart = ({ startedAt }: Call): number => monotonicMs() - startedAt;
