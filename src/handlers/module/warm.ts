import type { OutsideAttempt, Resident } from "../handler.js";
import { keyOf, splitEnvironment, stampsInTurns, versionOf } from "../warm-process.js";
import type { HostResult } from "./host-result.js";
import type { WarmJob } from "./warm-host.js";
import { WarmModule } from "./warm-module.js";

const CODE = /\.([cm]?[jt]s|node|wasm)$/;

/**
 * Runs a handler in a process that stays. A process takes one call at a time: that alone keeps the variables, the
 * stderr and the timeout of one call from another, whatever the module does.
 */
export async function runWarm(
  job: Omit<WarmJob, "variables" | "endMark">,
  attempt: OutsideAttempt,
  { warm, spawn }: Resident,
): Promise<HostResult> {
  const { hook, env, input, signal } = attempt;
  const { cwd, pluginFiles = [] } = hook;
  const { lasting, perCall } = splitEnvironment(env);
  const key = keyOf(`module ${job.plugin} ${job.file}`, cwd, lasting, attempt);
  const isLoaded = ([path]: [string, ...number[]]) => CODE.test(path) || pluginFiles.includes(path);
  const before = await stampsInTurns(pluginFiles);
  const code = versionOf([job.config, before.filter(isLoaded)], cwd, attempt);
  const versionWith = (stamps: typeof before) => code + JSON.stringify(stamps.filter((stamp) => !isLoaded(stamp)));
  const start = () => new WarmModule(spawn, cwd, { ...lasting, PWD: cwd, HOOKRUN_CHAIN: env.HOOKRUN_CHAIN });
  for (;;) {
    const lease = await warm.take(
      { kind: "process", key, version: versionWith(before), isShared: false },
      attempt,
      start,
    );
    const { wasTaken, ...result } = await lease.value.call({ ...job, variables: perCall }, input(), signal);
    // Files other than code count as they are after the call, so what the module writes there does not replace it.
    if (lease.value.isUsable) lease.release(versionWith(await stampsInTurns(pluginFiles)));
    else await lease.discard();
    if (wasTaken || !lease.wasKept || signal.aborted) return result;
  }
}
