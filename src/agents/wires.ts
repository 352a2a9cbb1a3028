import type { Abilities } from "../protocol/abilities.js";
import { eventKey, eventNamed, fold, misspeltEvent } from "../protocol/events.js";
import type { Hook } from "../protocol/hook.js";
import { admits } from "../protocol/patterns.js";
import type { Adapter, Wire } from "./adapter.js";

/** Wires for events with no counterpart, from their names. */
export const custom = (names: string, wire: Partial<Wire> = {}): Record<string, Wire> =>
  Object.fromEntries(names.split(" ").map((name) => [name, { can: [], ...wire }]));

/** The agent's own name for an event given by any name, and its wire. A slip gets the wire that was meant. */
export function wireFor({ wires }: Adapter, name: string): [string, Wire] {
  const exact = Object.hasOwn(wires, name) ? wires[name] : undefined;
  if (exact) return [name, exact];
  const all = Object.entries(wires);
  const event = (misspeltEvent(name) ?? eventNamed(name)).name;
  return (
    all.find(([native]) => fold(native) === fold(name)) ??
    all.find(([, wire]) => wire.event === event) ??
    all.find(([, wire]) => wire.also?.includes(event)) ?? [name, { can: [] }]
  );
}

/** The events of hookrun that a wire can raise. */
export const eventsOf = (native: string, { event = native, also = [] }: Wire): string[] => [event, ...also];

export function abilitiesOf({ can, maxContextChars, maxContextBytes }: Wire, event: string): Abilities {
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
  !hosts || admits(hosts, (listed) => listed === agent);

/** The on-demand events of an agent that these hooks are on. */
export function wantedBy(hooks: readonly Hook[], { name, wires }: Adapter): string[] {
  const events = new Set(hooks.filter((hook) => runsIn(hook, name)).map(({ event }) => event));
  const keys = [...events].map(eventKey);
  return Object.entries(wires)
    .filter(([native, wire]) => wire.connect === "on-demand" && keys.includes(eventKey(wire.event ?? native)))
    .map(([native]) => native);
}
