import { relative } from "node:path";
import type { Hook } from "../../protocol/hook.js";
import { digestOf } from "../../state/digests.js";
import type { Store } from "../../state/store.js";
import type { LayerSource } from "../find/discover.js";
import { TRUST, type TrustRecord } from "./record.js";

/**
 * Migrates an approval of a config whose scripts were not all found when it was given. Those that were missed ran
 * whatever they held, so they are approved as they are now, and from here on an edit needs approval.
 */
export async function pinNewScripts(
  { identity, root }: LayerSource,
  approved: { record: TrustRecord; digest: string; hooks: readonly Hook[]; bound: ReadonlyMap<string, string> },
  store: Store,
): Promise<TrustRecord> {
  const pinned: TrustRecord["scripts"] = {};
  // A module's files are found by its imports, and a new one there is a change.
  for (const { scripts } of approved.hooks.filter(({ action }) => action.kind !== "module")) {
    for (const { path } of scripts.filter((script) => script.approved?.length === 0))
      pinned[approved.bound.get(path) ?? relative(root, path)] = [await digestOf(store, path)];
  }
  const migrate = (record: TrustRecord): TrustRecord => ({
    ...record,
    // A version that was approved under its former digest is known by its own from here on.
    versions: [...new Set([...record.versions, approved.digest])],
    scripts: { ...pinned, ...record.scripts },
    searched: [...new Set([...(record.searched ?? []), approved.digest])],
  });
  // Trust that was withdrawn a moment ago must not come back.
  store.update(TRUST, identity, (record) => (record ? migrate(record) : { always: false, versions: [], scripts: {} }));
  return migrate(approved.record);
}
