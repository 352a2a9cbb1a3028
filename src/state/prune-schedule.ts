import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../base/duration.js";
import type { Store } from "./store.js";

/** True for about one call a day, which then has `prune` run in the background. */
export function claimDailyPruning(store: Store, now: number): boolean {
  const marker = join(store.folder, "pruned");
  const last = existsSync(marker) ? statSync(marker).mtimeMs : undefined;
  if (last !== undefined && now - last < DAY_MS) return false;
  return store.writeFile(marker, "") && last !== undefined;
}
