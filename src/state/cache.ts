import type { Answer } from "../protocol/answer.js";
import { fields, number, oneOf, optional, text } from "./shape.js";
import type { Format } from "./store.js";

/**
 * Cached answers, by hook, workspace and cache key. They carry context, never a decision or an override. `madeBy` is
 * the version of the hook that gave the answer, which the first release did not store.
 */
export const CACHE: Format<{ answer: Answer; at: number; madeBy?: { settings: string; files: string } }> = {
  area: "cache",
  version: 1,
  shape: fields({
    answer: fields({
      context: text,
      summary: optional(text),
      message: optional(text),
      reason: optional(text),
      decision: oneOf(undefined),
      halt: oneOf(undefined, false),
      overrides: oneOf(undefined),
    }),
    at: number,
    madeBy: optional(fields({ settings: text, files: text })),
  }),
};

/** A hook's timeouts in a row, by hook key. Any other outcome removes the record. */
export const TIMEOUTS: Format<{ count: number; lastAt: number }> = {
  area: "timeouts",
  version: 1,
  shape: fields({ count: number, lastAt: number }),
};
