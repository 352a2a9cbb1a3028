import { DEFAULT_SETTINGS } from "../config/layers.js";
import { writeLog } from "../state/log.js";
import { claimPruning } from "../state/prune.js";
import type { Store } from "../state/store.js";
import type { Background } from "./background.js";
import type { Call, Fired } from "./call.js";
import { DEFAULT_HOST } from "./complete-payload.js";
import { callEntry, hookEntry, lineContext } from "./log-entries.js";

/** What follows a verdict and cannot change it: the log, housekeeping, and a warning if state or a supervisor failed. */
export async function report(
  call: Call,
  { response, outcomes, config, input = {} }: Fired,
  store: Store,
  background: Background,
): Promise<void> {
  const context = lineContext(response.run_id, response.event, {
    ...input,
    host: call.host ?? input.host ?? DEFAULT_HOST,
  });
  const settings = config?.settings ?? DEFAULT_SETTINGS;
  writeLog(store, [
    ...outcomes.map((outcome) => hookEntry(outcome, context)),
    callEntry(response, context, input.cwd ?? call.cwd, settings),
  ]);
  if (claimPruning(store, (call.now ?? Date.now)())) background.add({ kind: "prune" });

  const notStarted = await background.handedOver();
  if (notStarted)
    response.warnings.push({
      code: "launch",
      message: `The supervisor of background hooks could not start: ${notStarted}.`,
    });
  if (store.problems.size > 0) {
    const message = `The state folder ${store.folder} has a problem (${[...store.problems].join("; ")}). Hooks still run, but trust, memory and logs may be lost. Repair or remove it.`;
    response.warnings.push({ code: "state", message });
  }
}
