import { PastLimit } from "../../protocol/errors.js";

import type { Payload } from "../../protocol/payload.js";
import { Budget, FEW_STEPS } from "../../shell/limits.js";
import { readToolCall } from "../../shell/read.js";
import type { Reading } from "../../shell/reading.js";
import type { Call, CallRequest } from "../call.js";
import { timeLeft } from "../deadline.js";
import { TooSlow, withTimeLimit, type TimedHook } from "./time-limit.js";

export { effectsOf } from "../../shell/effects.js";

type Result = { reading: Reading; isSmall: boolean } | { error: unknown; gaveUpAfterMs?: number };

/** By call, and then by the tool's input, which is a new object for each part and after each rewrite. */
const results = new WeakMap<CallRequest, Map<unknown, Result>>();

/**
 * Judges what a tool call does, within the hook's timeout. The hooks of a call share one reading, or the error that it
 * ended in, but a hook that has more time tries again after a timeout. A small one needs no watchdog, which would cost
 * more than all the rest.
 */
export function withReading<T>(hook: TimedHook, payload: Payload, call: Call, judge: (reading: Reading) => T): T {
  const ofCall = results.get(call.request) ?? new Map<unknown, Result>();
  const known = ofCall.get(payload.tool_input);
  const hasMoreTime = known && "error" in known && timeFor(hook, call) > (known.gaveUpAfterMs ?? Infinity);
  const result = known && !hasMoreTime ? known : read(hook, payload, call);
  results.set(call.request, ofCall.set(payload.tool_input, result));
  if ("error" in result) throw result.error;
  const { reading, isSmall } = result;
  return isSmall ? judge(reading) : withTimeLimit(hook, call, () => judge(reading), hook.timeoutMs);
}

const timeFor = (hook: TimedHook, call: Call): number => Math.min(hook.timeoutMs, timeLeft(hook.settings, call));

function read(hook: TimedHook, payload: Payload, call: Call): Result {
  try {
    return { reading: readToolCall(payload, call.env, new Budget(FEW_STEPS)), isSmall: true };
  } catch (error) {
    if (!(error instanceof PastLimit)) return { error };
  }
  const allowedMs = timeFor(hook, call);
  try {
    return {
      reading: withTimeLimit(hook, call, () => readToolCall(payload, call.env), hook.timeoutMs),
      isSmall: false,
    };
  } catch (error) {
    return { error, gaveUpAfterMs: error instanceof TooSlow ? allowedMs : undefined };
  }
}
