import { resolve } from "node:path";
import { writeRecording } from "../state/recordings.js";
import type { Store } from "../state/store.js";
import type { Call, Fired } from "./call.js";
import { chainOf } from "./environment.js";

/** Keeps a call for `replay`. Not one that was cancelled, nor one made by a hook, which its replay will make again. */
export function record(call: Call, { response, config, input }: Fired, store: Store, time: number): void {
  if (!input || !config || call.signal?.aborted || chainOf(call.env).length > 0) return;
  const { run_id, event, decision, halt } = response;
  const { parts, cwd, host, projectDir, abilities, retryPrompt, deadlineMs } = call;
  const configFile = call.configFile && resolve(cwd, call.configFile);
  writeRecording(store, {
    v: 1,
    time,
    run_id,
    event,
    decision,
    halt,
    project: config.projectDir,
    call: { payload: input, parts, cwd, host, projectDir, configFile, abilities, retryPrompt, deadlineMs },
  });
}
