import type { Hook } from "../../protocol/hook.js";
import type { Payload } from "../../protocol/payload.js";
import { readToolCall } from "../../shell/read.js";
import type { Reading } from "../../shell/reading.js";
import type { Call, CallRequest } from "../call.js";
import { withTimeLimit } from "./time-limit.js";

export { effectsOf } from "../../shell/effects.js";

/** By call, and then by the tool's input, which is a new object for each part and after each rewrite. */
const readings = new WeakMap<CallRequest, Map<unknown, Reading | Error>>();

/** What a tool call does. The hooks of a call share one reading, or the error that it ended in. */
export function readingOf(payload: Payload, hook: Hook, call: Call): Reading {
  const ofCall = readings.get(call.request) ?? new Map<unknown, Reading | Error>();
  readings.set(call.request, ofCall);
  let reading = ofCall.get(payload.tool_input);
  try {
    reading ??= withTimeLimit(hook, call, () => readToolCall(payload, call.env), hook.timeoutMs);
  } catch (error) {
    reading = error as Error;
  }
  ofCall.set(payload.tool_input, reading);
  if (reading instanceof Error) throw reading;
  return reading;
}
