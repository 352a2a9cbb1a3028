import { createHash } from "node:crypto";
import type { Hook } from "../protocol/hook.js";
import { isObject } from "../protocol/json.js";
import type { Outcome, Result } from "../protocol/outcome.js";
import type { Payload } from "../protocol/payload.js";
import { CACHE } from "../state/cache.js";
import { bounded } from "./bounded.js";
import type { Scene } from "./call.js";
import { conclude } from "./conclude.js";
import { unevaluable } from "./filters.js";

/** What differs between two calls that ask the same thing. */
const VOLATILE = new Set([
  ...["raw", "timestamp", "sequence", "elapsed_ms", "duration_ms"],
  ...["prompt_id", "turn_id", "generation_id", "message_id", "tool_use_id", "tool_call_id", "call_id", "run_id"],
]);

/** Runs a hook that has a `cacheTtl` or falls back on its last good context. */
export async function runCached(
  hook: Hook,
  payload: Payload,
  launch: () => Promise<Result>,
  scene: Scene,
): Promise<Outcome> {
  let key: string | undefined;
  try {
    key = await keyOf(hook, payload, scene);
  } catch (error) {
    return unevaluable(hook, "cacheKey", error, scene);
  }
  const kept = key === undefined ? undefined : scene.store.read(CACHE, key);
  const age = kept ? scene.now() - kept.at : Infinity;
  if (kept && age >= 0 && age < hook.cacheTtlMs)
    return { ...conclude(hook, { answer: kept.answer }, scene), status: "cached" };

  const result = await launch();
  const { answer } = result;
  if (key !== undefined && !result.failure) {
    const reusable = answer?.context && !answer.decision && !answer.halt && !answer.overrides;
    if (reusable) scene.store.write(CACHE, key, { answer, at: scene.now() });
    else if (kept) scene.store.remove(CACHE, key);
  }
  return conclude(hook, result, scene, kept?.answer.context);
}

/** Undefined if `cacheKey` reads a field that this payload lacks: then nothing is cached. */
async function keyOf(hook: Hook, payload: Payload, scene: Scene): Promise<string | undefined> {
  const { cacheKey } = hook;
  const cel = cacheKey === undefined ? undefined : await import("./expression.js");
  const value =
    cel && cacheKey
      ? bounded(hook, scene, () => cel.evaluate(cacheKey, payload))
      : Object.fromEntries(Object.entries(payload).filter(([key]) => !VOLATILE.has(key)));
  if (value === undefined) return undefined;
  return createHash("sha256")
    .update(JSON.stringify([hook.key, hook.root, value], canonical))
    .digest("hex");
}

function canonical(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return `${value}n`;
  if (value instanceof Map) return [...value];
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
