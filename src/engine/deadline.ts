import { monotonic } from "../protocol/duration.js";
import { eventKey } from "../protocol/events.js";
import type { Hook } from "../protocol/hook.js";
import type { Scene } from "./call.js";

/** The smaller of the call's deadline and that of the hook's layer. Both count from the start of the call. */
export function deadlineOf(hook: Hook, scene: Scene): number {
  if (scene.background) return Infinity;
  const { deadlinesMs } = hook.settings;
  const key = eventKey(scene.event.name);
  const ofLayer = Object.hasOwn(deadlinesMs, key) ? deadlinesMs[key] : deadlinesMs["*"];
  return Math.min(ofLayer ?? Infinity, scene.deadlineMs ?? Infinity);
}

export const timeLeft = (hook: Hook, scene: Scene): number => scene.startedAt + deadlineOf(hook, scene) - monotonic();
