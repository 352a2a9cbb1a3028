import type { Config } from "../config/layers.js";
import type { Probe } from "../config/plugins/manifest.js";
import { listHandlers } from "../handlers/module.js";
import { formatDuration, monotonic } from "../protocol/duration.js";
import { eventKey } from "../protocol/events.js";
import { fingerprint } from "../protocol/fingerprint.js";
import { abortSignalOf } from "../protocol/signal.js";
import type { Call } from "./call.js";
import { chainOf } from "./environment.js";

/** Completes a config by running each JavaScript plugin whose hooks are not known yet, within the call's deadline. */
export async function learnModules(config: Config, call: Call, startedAt: number): Promise<Config> {
  const probe: Probe = async ({ module, cwd, env, timeoutMs, settings: { deadlinesMs } }) => {
    const [chain, key] = [chainOf(call.env), fingerprint(module.file)];
    if (chain.includes(key)) return { failure: { code: "launch", cause: "calls hookrun while it loads" } };
    const deadline = Math.min(
      call.deadlineMs ?? Infinity,
      deadlinesMs[eventKey(call.event)] || deadlinesMs["*"] || Infinity,
    );
    const time = Math.ceil(Math.max(0, Math.min(timeoutMs, startedAt + deadline - monotonic())));
    const timeout = AbortSignal.timeout(time);
    const signal = call.signal ? AbortSignal.any([abortSignalOf(call.signal), timeout]) : timeout;
    const result = await listHandlers(module, {
      cwd,
      env: { ...call.env, ...env, HOOKRUN_CHAIN: [...chain, key].join() },
      signal,
    });
    if ("registered" in result) return result;
    if (timeout.aborted)
      return {
        failure: { code: "timeout", cause: `timed out after ${formatDuration(time)} while loading` },
        cutShort: time < timeoutMs,
      };
    return signal.aborted ? { failure: { code: "aborted", cause: "was cancelled" } } : result;
  };
  return config.learn?.(probe) ?? config;
}
