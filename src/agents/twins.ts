import { fingerprint } from "../protocol/fingerprint.js";
import type { JsonObject } from "../protocol/json.js";
import type { Format, Store } from "../state/store.js";
import type { Adapter } from "./adapter.js";

interface Claim {
  /** The entry that came first. It always runs the hooks. */
  owner: string;
  at: number;
  /** How often each entry has come. */
  calls: Record<string, number>;
}

const CLAIMS: Format<Record<string, Claim>> = { area: "claims", version: 1 };
const MAX_CLAIMS = 24;

/** Entries that start together meet within seconds. One that waits its turn may wait for a whole deadline. */
const FRESH_MS = { parallel: 30_000, serial: 620_000 };

export interface Visit {
  adapter: Adapter;
  session: string;
  /** Names the installed entry that the agent ran. */
  entry: string;
  native: string;
  raw: JsonObject;
}

/**
 * Whether another of hookrun's entries has taken this very event, as when it is installed in both scopes. Only a
 * running entry is sure to run: one in a file may be unapproved, switched off, or newer than the session.
 */
export function isTaken(visit: Visit, store: Store, now: number): boolean {
  const { adapter, session, entry } = visit;
  const key = keyOf(visit);
  const freshMs = adapter.serial ? FRESH_MS.serial : FRESH_MS.parallel;
  let taken = false;
  const kept = store.update(CLAIMS, session, (claims = {}) => {
    const { [key]: found, ...others } = claims;
    const claim = found && Math.abs(now - found.at) < freshMs ? found : { owner: entry, at: now, calls: {} };
    const [mine, owners] = [claim.calls[entry] ?? 0, claim.calls[claim.owner] ?? 0];
    taken = claim.owner !== entry && (!adapter.serial || mine < owners);
    if (claim.owner === entry) claim.at = now;
    if (claim.owner === entry || taken) claim.calls[entry] = mine + 1;
    return Object.fromEntries([...Object.entries(others).slice(1 - MAX_CLAIMS), [key, claim]]);
  });
  return kept && taken;
}

/** After a denial an agent that runs entries in turn skips the rest, so none is left to stand down. */
export function releaseClaim(visit: Visit, store: Store): void {
  const key = keyOf(visit);
  store.update(CLAIMS, visit.session, (claims = {}) => {
    const calls = claims[key]?.calls;
    if (calls && claims[key]?.owner === visit.entry) calls[visit.entry] = (calls[visit.entry] ?? 1) - 1;
    return claims;
  });
}

/** Where entries run in turn, a later one sees a rewritten payload, so their calls are matched by count. */
function keyOf({ adapter, native, raw: { hook_event_name, ...raw } }: Visit): string {
  return adapter.serial ? native : `${native} ${fingerprint(JSON.stringify(raw))}`;
}
