import type { JsonObject } from "../../base/json.js";
import { eventKey, type EventSpec } from "../../protocol/events.js";
import type { EventOptions } from "./spec.js";

/** Keys that say the same thing, so that one replaces all. */
const SYNONYMS = [
  ["timeout", "timeoutMs", "timeout_ms"],
  ["critical", "fallback", "onFailure"],
  ["execution", "async", "asyncRewake"],
];

/** A plugin's hook, with what the plugin's entry sets for its event. */
export function withEventOptions(
  config: JsonObject,
  event: EventSpec,
  eventOptions: readonly EventOptions[],
): JsonObject {
  return eventOptions
    .filter((entry) => eventKey(entry.event) === eventKey(event.name))
    .reduce((merged, { options }) => {
      const replaced = SYNONYMS.filter((keys) => keys.some((key) => key in options)).flat();
      return { ...Object.fromEntries(Object.entries(merged).filter(([key]) => !replaced.includes(key))), ...options };
    }, config);
}
