import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { loadConfig, type Config } from "../config/layers.js";
import { fullAbilities } from "../protocol/abilities.js";
import { monotonic } from "../protocol/duration.js";
import { HookrunError, reportOf } from "../protocol/errors.js";
import { eventKey, eventNamed, resolveEvent } from "../protocol/events.js";
import { isCritical, type Env, type Hook } from "../protocol/hook.js";
import { checkPayload } from "../protocol/payload.js";
import { emptyResponse } from "../protocol/response.js";
import { stateFolder } from "../state/folders.js";
import { Session } from "../state/session.js";
import { Store } from "../state/store.js";
import { Background } from "./background.js";
import type { Call, Fired, Scene } from "./call.js";
import { dispatch } from "./dispatch.js";
import { standingSkip } from "./plan.js";
import { report } from "./report.js";

/** Fires one event. It never throws: whatever goes wrong is in the response. */
export async function fire(call: Call): Promise<Fired> {
  const startedAt = monotonic();
  const fired: Fired = { response: emptyResponse(eventNamed(call.event).name), outcomes: [] };
  const { response } = fired;
  if (isDisabled(call.env)) {
    if (call.dryRun) response.messages.push("HOOKRUN_DISABLE is set, so no hook runs.");
    return fired;
  }
  const store = call.store ?? new Store(stateFolder(call.env), call.dryRun);
  const background = new Background(call.env, store, response.run_id);
  try {
    const event = resolveEvent(call.event);
    if (call.payload instanceof Error) throw call.payload;
    const input = (fired.input = checkPayload(call.payload));
    let config = (fired.config = await configFor(call, store, input.cwd));
    if (config.learn && !call.dryRun)
      config = fired.config = await (await import("./learn-modules.js")).learnModules(config, call, startedAt);
    const scene: Scene = {
      ...call,
      runId: response.run_id,
      event,
      abilities: call.abilities ?? fullAbilities(event),
      store,
      session: new Session(store, event.name, input),
      now: call.now ?? Date.now,
      startedAt,
      background: false,
    };
    response.warnings.push(...config.warnings);
    await dispatch({ call, scene, config, input, background }, fired);
    if (config.unusable.length > 0) response.error = { code: "config", message: config.unusable.join("\n") };
    if (call.signal?.aborted) throw new HookrunError("aborted", "The call was cancelled.");
  } catch (error) {
    response.error = reportOf(error);
    // Stored state may be what broke the call, and the global guards need none.
    const { devNull } = await import("node:os");
    const stateless = () => configFor(call, new Store(devNull, true)).catch(() => undefined);
    fired.config ??= await configFor(call, store).catch(stateless);
    denyForGuards(call, fired);
  }
  if (call.dryRun) response.dry_run = true;
  response.duration_ms = Math.round(monotonic() - startedAt);
  if (call.dryRun) return fired;
  await report(call, fired, store, background).catch((error: unknown) => (response.error ??= reportOf(error)));
  return fired;
}

export const isDisabled = (env: Env): boolean => !["", "0", "false"].includes(env.HOOKRUN_DISABLE?.toLowerCase() ?? "");

/** A payload recorded elsewhere, or sent from a deleted folder, must not escape the guards of the caller's own. */
export async function configFor(call: Call, store: Store, payloadCwd?: string | null): Promise<Config> {
  if (call.config) return call.config;
  const cwd = resolve(call.cwd, payloadCwd ?? ".");
  const projectDir = call.projectDir ?? (existsSync(cwd) ? undefined : call.cwd);
  const configFile = call.configFile && resolve(call.cwd, call.configFile);
  return loadConfig({ env: call.env, cwd, projectDir, configFile, trust: call.trust, inspect: call.dryRun }, store);
}

/** A guard that could not judge has not consented. A stop is never denied so, or the agent could not end. */
function denyForGuards(call: Call, { response, config }: Fired): void {
  const event = eventNamed(call.event);
  if (!event.deny || event.stop || call.dryRun || response.decision === "deny") return;
  const applies = (hook: Hook) =>
    eventKey(hook.event) === eventKey(event.name) && !standingSkip(hook, call.host, call.env);
  const guard = config?.hooks.find((hook) => isCritical(hook) && applies(hook));
  if (!guard) return;
  response.decision = "deny";
  response.reason = `The critical hook "${guard.id}" could not judge this. ${response.error?.message}`;
}
