import { createHash } from "node:crypto";
import { isObject } from "../../base/json.js";
import type { Hook } from "../../protocol/hook.js";
import type { AttemptResult, Outcome } from "../../protocol/outcome.js";
import type { Payload } from "../../protocol/payload.js";
import { CACHE } from "../../state/cache.js";
import type { Call } from "../call.js";
import { evaluationFailure } from "../filters/payload.js";
import { withTimeLimit } from "../filters/time-limit.js";
import { outcomeOf } from "../outcome/from-result.js";

/** Payload fields that differ between otherwise identical calls, and so are left out of the default cache key. */
const VOLATILE = new Set([
  ...["raw", "timestamp", "sequence", "elapsed_ms", "duration_ms"],
  ...["prompt_id", "turn_id", "generation_id", "message_id", "tool_use_id", "tool_call_id", "call_id", "run_id"],
]);

/** Runs a hook that has a `cacheTtl` or falls back on its last good context. */
export async function runCached(
  hook: Hook,
  payload: Payload,
  launch: () => Promise<AttemptResult>,
  call: Call,
): Promise<Outcome> {
  let key: string | undefined;
  try {
    key = await keyOf(hook, payload, call);
  } catch (error) {
    return evaluationFailure(hook, "cacheKey", error, call);
  }
  const kept = key === undefined ? undefined : call.store.read(CACHE, key);
  const age = kept ? call.now() - kept.at : Infinity;
  if (kept && age >= 0 && age < hook.cacheTtlMs)
    return { ...outcomeOf(hook, { answer: kept.answer }, call), status: "cached" };

  const result = await launch();
  const { answer } = result;
  if (key !== undefined && !result.failure) {
    const reusable = answer?.context && !answer.decision && !answer.halt && !answer.overrides;
    if (reusable) call.store.write(CACHE, key, { answer, at: call.now() });
    else if (kept) call.store.remove(CACHE, key);
  }
  return outcomeOf(hook, result, call, kept?.answer.context);
}

/** Undefined if `cacheKey` reads a field that this payload lacks: then nothing is cached. */
async function keyOf(hook: Hook, payload: Payload, call: Call): Promise<string | undefined> {
  const { cacheKey } = hook;
  const cel = cacheKey === undefined ? undefined : await import("../filters/expression.js");
  const value =
    cel && cacheKey
      ? withTimeLimit(hook, call, () => cel.evaluate(cacheKey, payload))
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
