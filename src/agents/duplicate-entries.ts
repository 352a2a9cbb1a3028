import { fingerprint } from "../base/fingerprint.js";
import type { JsonObject } from "../base/json.js";
import type { Format, Store } from "../state/store.js";
import type { Adapter } from "./adapter.js";

interface Claim {
  /** The entry that came first. It always runs the hooks. */
  owner: string;
  at: number;
  /** How often each entry has come. */
  calls: Record<string, number>;
}

interface Claims {
  /** By the agent's event: when each entry first came, in that order. */
  seen: Record<string, Record<string, number>>;
  claims: Record<string, Claim>;
}

const CLAIMS: Format<Claims> = { area: "claims", version: 1, required: ["seen", "claims"] };
const blank = (): Claims => ({ seen: {}, claims: {} });
const MAX_CLAIMS = 24;

/** A twin comes within seconds: of the owner's start, or of its end where entries run in turn. */
const FRESH_MS = 10_000;

/** An entry that has had no twin for this long stops claiming, which costs 2 ms. A later twin runs the hooks twice, once. */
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
 * Finds whether another of hookrun's entries has taken this very event, as when it is installed in both scopes. Only a
 * running entry is sure to run: one in a file may be unapproved, switched off, or newer than the session.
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
    const claim = found && Math.abs(now - found.at) < FRESH_MS ? found : { owner, at: now, calls: {} };
    const [mine, owners] = [claim.calls[entry] ?? 0, claim.calls[claim.owner] ?? 0];
    taken = claim.owner !== entry && (!adapter.serial || mine < owners);
    if (claim.owner === entry) claim.at = now;
    if (claim.owner === entry || taken) claim.calls[entry] = mine + 1;
    return {
      seen: { ...seen, [native]: entries },
      claims: Object.fromEntries([...Object.entries(others).slice(1 - MAX_CLAIMS), [key, claim]]),
    };
  });
  return kept && taken ? "taken" : "claimed";
}

/** Where entries run in turn, the next one starts now; but a denial skips it, so it will neither stand down nor be seen. */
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

/** Where entries run in turn, a later one sees a rewritten payload, so their calls are matched by count. */
function keyOf({ adapter, native, raw: { hook_event_name, ...raw } }: EntryEvent): string {
  return adapter.serial ? native : `${native} ${fingerprint(JSON.stringify(raw))}`;
}
