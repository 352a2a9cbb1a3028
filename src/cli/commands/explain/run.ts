import { objectOf, stringOf, withoutNullish } from "../../../base/json.js";
import { explainCall } from "../../../engine/explain.js";
import { HookrunError } from "../../../protocol/errors.js";
import { reasonOf, type Outcome } from "../../../protocol/outcome.js";
import { currentLocation } from "../../location.js";
import { printJson } from "../../terminal/style.js";
import { explanationView } from "./view.js";

interface ExplainOptions {
  host?: string;
  config?: string;
  trust?: boolean;
  json?: boolean;
}

export type ExplainedHook = ReturnType<typeof explained>;

export async function explain(command: string, { host, config, trust, json }: ExplainOptions): Promise<void> {
  const { effects, response, outcomes } = await explainCall(command, { ...currentLocation({ config }), host, trust });
  const { decision, reason, warnings, error } = response;
  if (error) throw new HookrunError(error.code, error.message);
  const explanation = { effects, hooks: outcomes.map(explained), decision, reason, warnings };
  if (json) printJson(explanation);
  else console.log(explanationView(explanation));
}

function explained(outcome: Outcome) {
  const { hook, status, answer } = outcome;
  const { matcher, files, runs, reads, writes, unclear, condition } = hook;
  return {
    id: hook.id,
    status,
    decision: answer.decision ?? ("none" as const),
    /** The rule of a built-in guard that matched. */
    rule: (hook.action.kind === "guard" && stringOf(objectOf(answer.data).rule)) || null,
    reason: reasonOf(outcome) ?? answer.reason ?? null,
    filters: withoutNullish({ matcher, files, if: hook.if, runs, reads, writes, unclear, condition }),
  };
}
