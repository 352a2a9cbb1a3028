import { eventKey, type EventSpec } from "../protocol/events.js";
import type { JsonObject } from "../protocol/json.js";
import type { Tuning } from "./spec.js";

/** Keys that say the same thing, so that one replaces all. */
const SYNONYMS = [
  ["timeout", "timeoutMs", "timeout_ms"],
  ["critical", "fallback", "onFailure"],
  ["execution", "async", "asyncRewake"],
];

/** A plugin's hook, with what the plugin's entry sets for its event. */
export function tune(config: JsonObject, event: EventSpec, tunings: readonly Tuning[]): JsonObject {
  return tunings
    .filter((tuning) => eventKey(tuning.event) === eventKey(event.name))
    .reduce((tuned, { options }) => {
      const replaced = SYNONYMS.filter((keys) => keys.some((key) => key in options)).flat();
      return { ...Object.fromEntries(Object.entries(tuned).filter(([key]) => !replaced.includes(key))), ...options };
    }, config);
}
