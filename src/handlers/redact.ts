import { redact, REDACTIONS } from "../guards/redact-secrets.js";
import type { Handler } from "./handler.js";

/** Runs the built-in guard that judges a tool's result. It needs no reading of the call. */
export const runRedactor: Handler<"guard"> = ({ skipRules }, { payload, withTimeLimit }) => {
  const rules = REDACTIONS.filter(({ id }) => !skipRules.includes(id));
  return Promise.resolve({ answer: withTimeLimit(() => redact(payload.tool_response, rules)) });
};
