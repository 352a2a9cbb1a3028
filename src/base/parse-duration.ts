import ms from "ms";
import { MAX_TIMER_MS } from "./duration.js";

/** Milliseconds from a bare number of seconds or text with a unit. Undefined if it is neither, or out of range. */
export function parseDuration(value: number | string): number | undefined {
  const text = String(value).trim();
  if (text === "") return undefined;
  const parsed = Number.isNaN(Number(text)) ? (ms(text as ms.StringValue) as number | undefined) : Number(text) * 1000;
  return parsed !== undefined && parsed >= 0 && parsed <= MAX_TIMER_MS ? Math.round(parsed) : undefined;
}
