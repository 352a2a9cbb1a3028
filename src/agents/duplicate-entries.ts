import { fingerprint } from "../base/fingerprint.js";
import type { JsonObject } from "../base/json.js";
import { fields, number, table, text } from "../state/shape.js";
import type { Format, Store } from "../state/store.js";
import type { Adapter } from "./adapter.js";

interface Claim {
  /** The entry that came first. It always runs the hooks. */
  owner: string;
  at: number;
  /** How many calls of each entry have been counted against this claim. */
  calls: Record<string, number>;
}

interface Claims {
  /** For each of the agent's events, when each entry first called, in order of arrival. */
  seen: Record<string, Record<string, number>>;
  claims: Record<string, Claim>;
}

const CLAIMS: Format<Claims> = {
  area: "claims",
  version: 1,
  shape: fields({
    seen: table(table(number)),
    claims: table(fields({ owner: text, at: number, calls: table(number) })),
  }),
};
const blank = (): Claims => ({ seen: {}, claims: {} });
const MAX_CLAIMS = 24;

/**
 * How long a claim holds. A second entry's call for the same event comes within seconds of the owner's start, or of its
 * end where the agent runs entries one after another.
 */
const CLAIM_TTL_MS = 10_000;

/**
 * An entry that has been the only one on an event for this long stops writing claims, which cost 2 ms each. If a second
 * entry appears later, the hooks run twice for that one event, and then both entries claim again.
 */
const ALONE_MS = 2000;

export interface EntryEvent {
  adapter: Adapter;
  session: string;
  /** Names the installed entry that the agent ran. */
  entry: string;
  native: string;
  raw: JsonObject;
}

/**
 * Finds whether another of hookrun's entries has taken this same event, as when hookrun is installed in both scopes. It
 * goes by the calls that arrive and not by the settings files, because an entry in a file may be unapproved, switched
 * off, or newer than the session.
 */
export function claimEvent(entryEvent: EntryEvent, store: Store, now: number): "alone" | "claimed" | "taken" {
  const { adapter, session, entry, native } = entryEvent;
  const { [entry]: since = now, ...otherEntries } = store.read(CLAIMS, session)?.seen[native] ?? {};
  if (now - since > ALONE_MS && Object.keys(otherEntries).length === 0) return "alone";

  const key = keyOf(entryEvent);
  let taken = false;
  const kept = store.update(CLAIMS, session, ({ seen, claims }: Claims = blank()) => {
    const entries = { ...seen[native], [entry]: seen[native]?.[entry] ?? now };
    const [owner = entry] = adapter.serial ? Object.keys(entries) : [];
    const { [key]: found, ...others } = claims;
    const claim = found && Math.abs(now - found.at) < CLAIM_TTL_MS ? found : { owner, at: now, calls: {} };
    const [entryCalls, ownerCalls] = [claim.calls[entry] ?? 0, claim.calls[claim.owner] ?? 0];
    taken = claim.owner !== entry && (!adapter.serial || entryCalls < ownerCalls);
    if (claim.owner === entry) claim.at = now;
    if (claim.owner === entry || taken) claim.calls[entry] = entryCalls + 1;
    return {
      seen: { ...seen, [native]: entries },
      claims: Object.fromEntries([...Object.entries(others).slice(1 - MAX_CLAIMS), [key, claim]]),
    };
  });
  return kept && taken ? "taken" : "claimed";
}

/**
 * Renews a claim once its hooks have run, for an agent that starts the next entry only then. After a denial the agent
 * skips that entry, so this call is taken off the count, and is no evidence that this entry is the only one.
 */
export function finishClaim(entryEvent: EntryEvent, store: Store, now: number, denied: boolean): void {
  const { session, entry, native } = entryEvent;
  store.update(CLAIMS, session, ({ seen, claims }: Claims = blank()) => {
    const claim = claims[keyOf(entryEvent)];
    if (claim?.owner === entry) {
      claim.at = now;
      if (denied) claim.calls[entry] = (claim.calls[entry] ?? 1) - 1;
    }
    if (denied && Object.keys(seen[native] ?? {}).length === 1) delete seen[native];
    return { seen, claims };
  });
}

/**
 * Identifies an event across entries. Where entries run one after another, a later one may see a rewritten payload, so
 * the key is only the event's name and calls are matched by count.
 */
function keyOf({ adapter, native, raw: { hook_event_name, ...raw } }: EntryEvent): string {
  return adapter.serial ? native : `${native} ${fingerprint(JSON.stringify(raw))}`;
}
