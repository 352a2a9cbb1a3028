import type { Hook } from "../../protocol/hook.js";
import type { Payload } from "../../protocol/payload.js";
import type { Measurements } from "../telemetry/measurements.js";

/** Hooks that get the same payload. */
export interface Batch {
  kind: "hooks";
  hooks: Hook[];
  payload: Payload;
  /** The hooks of the `hook-timeout` event, which run if one of `hooks` times out. */
  timeoutHooks: Hook[];
}

/** Work that no agent waits for. */
export type BackgroundTask = Batch | { kind: "prune" } | { kind: "telemetry"; measurements: Measurements };

/** What a supervisor reads on stdin. Both processes are the same build, so the format needs no version. */
export interface SupervisorJob {
  runId: string;
  stateFolder: string;
  /** The caller's, if the supervisor does not inherit it. */
  umask?: number;
  tasks: BackgroundTask[];
}
