import type { EventSpec, OverrideKey } from "./events.js";

/** What the caller can do with a response on one event. The engine degrades the rest, safely and visibly. */
export interface Abilities {
  readonly deny: boolean;
  /** Where it cannot, `ask` becomes `deny`. */
  readonly ask: boolean;
  readonly halt: boolean;
  readonly overrides: readonly OverrideKey[];
  /** Where it takes none, context waits for the session's next event that does. */
  readonly context: boolean;
  /** Whether context still reaches the model beside a denial. */
  readonly contextOnDeny: boolean;
  /** Whether this event carries the context that is waiting. */
  readonly lateContext: boolean;
  readonly maxContextChars?: number;
  readonly maxContextBytes?: number;
}

/** The abilities of a caller that reads hookrun's own response: all that the event allows. */
export function fullAbilities(event: EventSpec): Abilities {
  return {
    deny: true,
    ask: true,
    halt: true,
    overrides: event.overrides,
    context: true,
    contextOnDeny: true,
    lateContext: event.leadsToModelCall === true,
  };
}
