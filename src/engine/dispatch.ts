import type { Config } from "../config/layers.js";
import { eventKey } from "../protocol/events.js";
import type { Hook } from "../protocol/hook.js";
import { nearMiss } from "../protocol/near-miss.js";
import { filtered, skipped, type Outcome } from "../protocol/outcome.js";
import type { InputPayload, Payload } from "../protocol/payload.js";
import type { Warning } from "../protocol/response.js";
import type { Background } from "./background.js";
import type { Call, Fired, Scene } from "./call.js";
import { completePayload } from "./complete-payload.js";
import { deliverContext } from "./context.js";
import { merge } from "./merge.js";
import { standingSkip } from "./plan.js";
import { createRunner } from "./runner.js";
import { schedule } from "./schedule.js";
import { closeCall, openCall } from "./session-steps.js";

interface Dispatch {
  call: Call;
  scene: Scene;
  config: Config;
  input: InputPayload;
  background: Background;
}

/** The path of a readable event: plan, run, merge, and settle with the session. It fills in `fired`. */
export async function dispatch({ call, scene, config, input, background }: Dispatch, fired: Fired): Promise<void> {
  const host = call.host ?? input.host ?? undefined;
  const hooksOf = (event: string): Hook[] => {
    const key = eventKey(event);
    return config.hooks.filter((hook) => hook.event === event || eventKey(hook.event) === key);
  };
  const hooks = hooksOf(scene.event.name);
  if (scene.event.custom && hooks.length === 0) fired.response.warnings.push(...slipFor(scene.event.name, config));
  const opening = openCall(scene, { hooks, input, retryPrompt: call.retryPrompt, config });
  const payload = completePayload(input, {
    scene,
    host,
    cwd: call.cwd,
    projectDir: config.projectDir,
    sequence: opening.sequence,
  });
  background.onTimeout = hooksOf("hook-timeout").filter((hook) => !standingSkip(hook, host, call.env));

  const parts = call.parts?.length ? call.parts.map((part) => ({ ...payload, ...part }) as Payload) : [payload];
  const abilities =
    parts.length > 1
      ? { ...scene.abilities, overrides: scene.abilities.overrides.filter((key) => key !== "tool_input") }
      : scene.abilities;
  const skip = (hook: Hook): Outcome | undefined => {
    const [standing, held] = [standingSkip(hook, host, call.env), opening.holdsBack(hook)];
    return standing ? filtered(hook, standing) : held ? skipped(hook, held) : undefined;
  };
  const planned = (hook: Hook): Outcome => ({ hook, answer: {}, status: "planned" });
  const steps = call.dryRun
    ? { run: (hook: Hook) => Promise.resolve(planned(hook)), detach: planned }
    : { run: createRunner({ ...scene, abilities }), detach: background.detach };
  const judged = await Promise.all(parts.map((part) => schedule(hooks, part, { ...steps, skip, scene })));

  fired.outcomes = judged.flatMap((outcomes, part) =>
    parts.length > 1 ? outcomes.map((outcome) => ({ ...outcome, part })) : outcomes,
  );
  background.announceTimeouts(fired.outcomes, payload);
  merge(fired.response, fired.outcomes, { event: scene.event, parts: parts.length, dryRun: call.dryRun });
  if (call.dryRun) return;
  closeCall(scene, fired, { input, config });
  if (!opening.isRetry) await deliverContext(scene, fired, config.layers);
}

/** Any name is a valid custom event, so a slip in one would open its gate unseen. */
function slipFor(name: string, { hooks }: Config): Warning[] {
  const meant = nearMiss(
    name,
    hooks.map(({ event }) => event),
  );
  return meant ? [{ code: "config", message: `No hook is on the event "${name}". Did you mean "${meant}"?` }] : [];
}
