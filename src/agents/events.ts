import { listMatches } from "../config/patterns.js";
import type { Abilities } from "../protocol/abilities.js";
import { eventKey, eventNamed, misspeltEvent, normalizeName } from "../protocol/events.js";
import type { Hook } from "../protocol/hook.js";
import type { Adapter, AgentEvent } from "./adapter.js";

/** Wires for events with no counterpart, from their names. */
export const customEvents = (names: string, agentEvent: Partial<AgentEvent> = {}): Record<string, AgentEvent> =>
  Object.fromEntries(names.split(" ").map((name) => [name, { can: [], ...agentEvent }]));

/** The agent's own name for an event given by any name, and its wire. A slip gets the wire that was meant. */
export function findAgentEvent({ events }: Adapter, name: string): [string, AgentEvent] {
  const exact = Object.hasOwn(events, name) ? events[name] : undefined;
  if (exact) return [name, exact];
  const all = Object.entries(events);
  const event = (misspeltEvent(name) ?? eventNamed(name)).name;
  return (
    all.find(([native]) => normalizeName(native) === normalizeName(name)) ??
    all.find(([, agentEvent]) => agentEvent.event === event) ??
    all.find(([, agentEvent]) => agentEvent.also?.includes(event)) ?? [name, { can: [] }]
  );
}

/** The events of hookrun that a wire can raise. */
export const hookrunEventsOf = (native: string, { event = native, also = [] }: AgentEvent): string[] => [
  event,
  ...also,
];

export function abilitiesOf({ can, maxContextChars, maxContextBytes }: AgentEvent, event: string): Abilities {
  return {
    deny: can.includes("deny"),
    ask: can.includes("ask"),
    halt: can.includes("halt"),
    overrides: eventNamed(event).overrides.filter((key) => can.includes(key)),
    context: can.includes("context"),
    contextOnDeny: can.includes("context-on-deny"),
    lateContext: can.includes("context"),
    maxContextChars,
    maxContextBytes,
  };
}

export const runsIn = ({ hosts }: Pick<Hook, "hosts">, agent: string): boolean =>
  !hosts || listMatches(hosts, (listed) => listed === agent);

/** The on-demand events of an agent that these hooks are on. */
export function wantedEventsOf(hooks: readonly Hook[], { name, events }: Adapter): string[] {
  const hooked = new Set(hooks.filter((hook) => runsIn(hook, name)).map(({ event }) => event));
  const keys = [...hooked].map(eventKey);
  return Object.entries(events)
    .filter(
      ([native, agentEvent]) =>
        agentEvent.connect === "on-demand" && keys.includes(eventKey(agentEvent.event ?? native)),
    )
    .map(([native]) => native);
}
