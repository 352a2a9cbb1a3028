import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Config } from "../config/layers.js";
import { monotonic } from "../protocol/duration.js";
import { reportOf } from "../protocol/errors.js";
import type { Hook, Settings } from "../protocol/hook.js";
import { emptyResponse, type Response } from "../protocol/response.js";
import { stateFolder } from "../state/folders.js";
import type { Recording } from "../state/recordings.js";
import { Store } from "../state/store.js";
import type { Call } from "./call.js";
import { configFor, fire } from "./fire.js";
import { learnModules } from "./learn-modules.js";

export type Replayable = Required<Recording>;
type Setting = Pick<Call, "env" | "configFile" | "trust" | "signal">;

/** The areas of the state folder that decide which hooks are in force. */
const IN_FORCE = ["trust", "accepted", "disabled", "plugins", "manifests"];

/**
 * Fires recorded calls again, in order and at their recorded times, under today's config. They share a scratch state
 * folder, so `once` and the cap on stops work as they did. Hooks inherit it, for those that call hookrun themselves.
 */
export async function* replay(
  recordings: Iterable<Replayable>,
  setting: Setting,
): AsyncGenerator<[Replayable, Response]> {
  const scratch = mkdtempSync(join(tmpdir(), "hookrun-replay-"));
  const env = {
    ...setting.env,
    XDG_STATE_HOME: scratch,
    OTEL_SDK_DISABLED: "true",
    HOOKRUN_REPLAY: "1",
    HOOKRUN_DISABLE: undefined,
  };
  const store = new Store(stateFolder(env));
  try {
    for (const area of IN_FORCE) {
      const live = join(stateFolder(setting.env), area);
      if (existsSync(live))
        cpSync(live, join(store.folder, area), { recursive: true, filter: (path) => !/\.(tmp|lock)$/.test(path) });
    }
    for (const recording of recordings) {
      const { event, time, call: recorded } = recording;
      const configFile = setting.configFile ?? recorded.configFile;
      const call: Call = { ...recorded, ...setting, event, env, store, configFile, now: () => time };
      const response = await judge(call, store, recorded.payload.cwd);
      if (setting.signal?.aborted) return;
      yield [recording, response];
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function judge(call: Call, store: Store, payloadCwd?: string | null): Promise<Response> {
  try {
    const loaded = await configFor(call, store, payloadCwd);
    const config = await learnModules(loaded, call, monotonic());
    return (await fire({ ...call, config: judgesOf(config) })).response;
  } catch (error) {
    return { ...emptyResponse(call.event), error: reportOf(error) };
  }
}

/** A config with only the hooks that have a say in a decision, which reports to nobody. */
function judgesOf(config: Config): Config {
  const quiet = (settings: Settings): Settings => ({
    ...settings,
    record: false,
    telemetry: false,
    logLevel: "silent",
  });
  const hasSay = (hook: Hook) =>
    hook.execution !== "non-blocking" && hook.output !== "ignore" && hook.event !== "hook-timeout";
  const hooks = config.hooks.filter(hasSay).map((hook) => ({ ...hook, settings: quiet(hook.settings) }));
  return { ...config, hooks, settings: quiet(config.settings), learn: undefined };
}
