import { MAX_TIMER_MS } from "../base/duration.js";

export const MIB = 1024 * 1024;

export const LIMITS = {
  payloadBytes: 64 * MIB,
  depth: 200,
  answerBytes: 16 * MIB,
  answerValues: 100_000,
  answerLikeLines: 10_000,
  configBytes: MIB,
  parallelHooks: 32,
  backgroundHooks: 64,
  durationMs: MAX_TIMER_MS,
} as const;

/** Whether a value nests past the limit. Such a value can overflow the stack of whatever serialises it. */
export function isTooDeep(value: unknown, room: number = LIMITS.depth): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((child) => isTooDeep(child, room - 1));
}
