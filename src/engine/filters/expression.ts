import { cel } from "../../base/cel.js";
import { codeOf } from "../../base/errors.js";
import type { Payload } from "../../protocol/payload.js";

/** The value of a CEL expression, or undefined if it reads a field that the payload lacks. */
export function evaluate(source: string, payload: Payload): unknown {
  try {
    return cel.evaluate(source, payload);
  } catch (error) {
    if (codeOf(error) === "unknown_variable" || codeOf(error) === "no_such_key") return undefined;
    throw error;
  }
}
