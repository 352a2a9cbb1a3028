import { monotonic } from "../protocol/duration.js";
import { isCacheable } from "../protocol/events.js";
import { randomId } from "../protocol/fingerprint.js";
import { isCritical, type Hook } from "../protocol/hook.js";
import { LIMITS } from "../protocol/limits.js";
import { failed, skipped, type Outcome, type Result } from "../protocol/outcome.js";
import type { Payload } from "../protocol/payload.js";
import { digestOf } from "../state/digests.js";
import { attempt } from "./attempt.js";
import type { Scene } from "./call.js";
import { conclude } from "./conclude.js";
import { noteTimeout, pauseOf } from "./pause.js";

/** Returns what runs one hook, with all that guards it: `once`, trust, the cache, the pause and the limit of 32 at once. */
export function createRunner(scene: Scene): (hook: Hook, payload: Payload) => Promise<Outcome> {
  const inTurn = limiter(scene.background ? Infinity : LIMITS.parallelHooks);
  const inputOf = serialiser();
  const claimed = new Set<Hook>();

  const run = async (hook: Hook, payload: Payload, spanId?: string): Promise<Outcome> => {
    const changed = await changedScript(hook, scene);
    if (changed) return conclude(hook, changed, scene);
    const caches =
      isCacheable(scene.event) &&
      !isCritical(hook) &&
      hook.output !== "ignore" &&
      (hook.cacheTtlMs > 0 || hook.fallback === "last-good");
    const launch = async (): Promise<Result> => {
      const paused = pauseOf(hook, scene);
      if (paused) return paused;
      const env = spanId ? (await import("./trace.js")).tracedEnv(scene.env, scene.runId, spanId) : scene.env;
      const result = await attempt(hook, payload, () => inputOf(payload), { ...scene, env });
      noteTimeout(hook, result, scene);
      return result;
    };
    return caches
      ? (await import("./cached.js")).runCached(hook, payload, launch, scene)
      : conclude(hook, await launch(), scene);
  };

  return (hook, payload) =>
    inTurn(async () => {
      // A hook that this call has claimed still judges each part of a patch, and a rewritten input.
      if (hook.once && !claimed.has(hook) && !claimOnce(hook, scene))
        return skipped(hook, "it has run once in this session");
      claimed.add(hook);
      const startedAt = monotonic();
      scene.onProgress?.(hook);
      const spanId = hook.settings.telemetry ? randomId() : undefined;
      const outcome = {
        ...(await run(hook, payload, spanId)),
        spanId,
        startMs: startedAt - scene.startedAt,
        durationMs: monotonic() - startedAt,
      };
      if (hook.once && outcome.failure) releaseOnce([hook], scene);
      scene.onProgress?.(hook, outcome);
      return outcome;
    });
}

function claimOnce({ key }: Hook, { session }: Scene): boolean {
  return !session.thread.ran.includes(key) && session.update(({ ran }) => !ran.includes(key) && ran.push(key) > 0);
}

/** Lets `once` hooks run again: they failed, or their text never reached the model. */
export function releaseOnce(hooks: readonly Hook[], { session }: Scene): void {
  if (hooks.length > 0)
    session.update((thread) => (thread.ran = thread.ran.filter((key) => !hooks.some((hook) => hook.key === key))));
}

async function changedScript(hook: Hook, { store }: Scene): Promise<Result | undefined> {
  for (const { path, approved } of hook.scripts) {
    const digest = approved && (await digestOf(store, path));
    if (!digest || approved.includes(digest)) continue;
    const cause = `did not run, because ${path} ${digest === "absent" ? "has been removed" : "has changed"} since it was approved`;
    return failed("script-changed", cause, `To review the change, run \`hookrun trust\` in ${hook.root}.`);
  }
  return undefined;
}

/** Runs at most `slots` tasks at once, in order of arrival. */
function limiter(slots: number): <T>(task: () => Promise<T>) => Promise<T> {
  const waiting: (() => void)[] = [];
  return async (task) => {
    if (slots > 0) slots--;
    else await new Promise<void>((resume) => waiting.push(resume));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else slots++;
    }
  };
}

/** Parallel hooks share one copy of a payload's JSON, which may be 64 MiB. */
function serialiser(): (payload: Payload) => Buffer {
  let last: { payload: Payload; bytes: Buffer } | undefined;
  return (payload) => {
    if (last?.payload !== payload) last = { payload, bytes: Buffer.from(`${JSON.stringify(payload)}\n`) };
    return last.bytes;
  };
}
