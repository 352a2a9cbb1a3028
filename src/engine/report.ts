import { DEFAULT_SETTINGS } from "../config/layers.js";
import { writeLog } from "../state/log.js";
import { claimPruning } from "../state/prune.js";
import type { Store } from "../state/store.js";
import type { Background } from "./background.js";
import type { Call, Fired } from "./call.js";
import { DEFAULT_HOST } from "./complete-payload.js";
import { callEntry, hookEntry, lineContext } from "./log-entries.js";

/** What follows a verdict and cannot change it: the log, the recording, telemetry, housekeeping, and a warning if state or a supervisor failed. */
export async function report(call: Call, fired: Fired, store: Store, background: Background): Promise<void> {
  const { response, outcomes, config, input = {} } = fired;
  const now = (call.now ?? Date.now)();
  const context = lineContext(response.run_id, response.event, {
    ...input,
    host: call.host ?? input.host ?? DEFAULT_HOST,
  });
  const settings = config?.settings ?? DEFAULT_SETTINGS;
  const ofCall = callEntry(response, context, input.cwd ?? call.cwd, settings);
  writeLog(store, [...outcomes.map((outcome) => hookEntry(outcome, context)), ofCall]);
  if (settings.telemetry) {
    const { isSilenced, measureCall } = await import("./telemetry/measured.js");
    if (!isSilenced(call.env))
      background.add({ kind: "telemetry", measured: measureCall(ofCall.line, outcomes, context, now) });
  }
  if (settings.record) (await import("./record.js")).record(call, fired, store, now);
  if (claimPruning(store, now)) background.add({ kind: "prune" });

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
