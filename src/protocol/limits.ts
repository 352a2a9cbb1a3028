import { MAX_TIMER_MS } from "../base/duration.js";

export const MIB = 1024 * 1024;

export const LIMITS = {
  payloadBytes: 64 * MIB,
  depth: 200,
  /** The objects and arrays of a payload. */
  payloadContainers: 3_000_000,
  /** A payload's wide keys are those after the first `narrowKeys` of their object. */
  narrowKeys: 1000,
  wideKeys: 1_000_000,
  /** The values that a payload may have for each second left before the deadline. A wide key counts as several. */
  valuesPerSecond: 2_500_000,
  wideKeyWeight: 10,
  valuesAtAnyDeadline: 100_000,
  /** How long an open stdin may stay silent, and how long a whole payload may take to arrive. */
  silenceMs: 5000,
  arrivalMs: 10_000,
  /** For one pattern or expression. */
  filterMs: 1000,
  lockMs: 3000,
  /** The late context of one conversation, and the length of each text. */
  lateTexts: 32,
  lateChars: 100_000,
  /** The late context of all the subagents of a session. */
  subagentLateTexts: 256,
  subagentLateChars: 1_000_000,
  /** How many subagents a session remembers, and for how many hooks a conversation remembers a run or a text. */
  subagents: 500,
  rememberedHooks: 2000,
  answerBytes: 16 * MIB,
  answerValues: 100_000,
  answerLikeLines: 10_000,
  configBytes: MIB,
  parallelHooks: 32,
  backgroundHooks: 64,
  durationMs: MAX_TIMER_MS,
} as const;

/** A limit as the manual writes it. */
export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** Whether a value nests past the limit. Such a value can overflow the stack of whatever serialises it. */
export function isTooDeep(value: unknown, room: number = LIMITS.depth): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    room === 0 || (Array.isArray(value) ? value : Object.values(value)).some((child) => isTooDeep(child, room - 1))
  );
}
