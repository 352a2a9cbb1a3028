import { withoutNullish } from "../../../base/json.js";
import { reasonOf, ruleOf, type Outcome } from "../../../protocol/outcome.js";

export type ExplainedHook = ReturnType<typeof explained>;

export function explained(outcome: Outcome) {
  const { hook, status, answer } = outcome;
  const { matcher, files, runs, reads, writes, unclear, condition } = hook;
  return {
    id: hook.id,
    status,
    decision: answer.decision ?? ("none" as const),
    rule: ruleOf(outcome) ?? null,
    reason: reasonOf(outcome) ?? answer.reason ?? null,
    filters: withoutNullish({ matcher, files, if: hook.if, runs, reads, writes, unclear, condition }),
  };
}
