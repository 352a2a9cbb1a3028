import { monotonicMs } from "../base/duration.js";
import { eventKey } from "../protocol/events.js";
import type { Settings } from "../protocol/hook.js";
import type { Call } from "./call.js";

/** The smaller of the call's deadline and that of a layer, in milliseconds from the start of the call. */
export function deadlineOf({ deadlinesMs }: Settings, call: Call): number {
  if (call.inBackground) return Infinity;
  const key = eventKey(call.event.name);
  const ofLayer = Object.hasOwn(deadlinesMs, key) ? deadlinesMs[key] : deadlinesMs["*"];
  return Math.min(ofLayer ?? Infinity, call.request.deadlineMs ?? Infinity);
}

export const timeLeft = (settings: Settings, call: Call): number => deadlineOf(settings, call) - timeSinceStart(call);

export const timeSinceStart = ({ startedAt }: Call): number => monotonicMs() - startedAt;
