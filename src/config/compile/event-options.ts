import type { JsonObject } from "../../base/json.js";
import { eventKey, type EventSpec } from "../../protocol/events.js";
import type { EventOptions } from "./spec.js";

/** Groups of keys that set the same option. If a plugin's entry sets one key, the hook loses all keys of its group. */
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
