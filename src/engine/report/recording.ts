import { resolve } from "node:path";
import { writeRecording } from "../../state/recordings.js";
import type { Call } from "../call.js";
import { hookChainOf } from "../filters/caller.js";
import type { Layers } from "../layers/index.js";
import type { MergedOutcomes } from "../respond/index.js";

/**
 * Records a call for `replay`. A cancelled call is left out. So is a call made by a hook, because replaying the outer
 * call makes it again.
 */
export function recordCall(
  call: Call,
  { config, input }: Layers,
  { decision, halt }: MergedOutcomes,
  time: number,
): void {
  if (!input || !config || call.signal?.aborted || hookChainOf(call.env).length > 0) return;
  const { parts, cwd, host, projectDir, abilities, retryPrompt, deadlineMs } = call.request;
  const configFile = call.request.configFile && resolve(cwd, call.request.configFile);
  writeRecording(call.store, {
    v: 1,
    time,
    run_id: call.runId,
    event: call.event.name,
    decision,
    halt,
    project: config.projectDir,
    call: { payload: input, parts, cwd, host, projectDir, configFile, abilities, retryPrompt, deadlineMs },
  });
}
