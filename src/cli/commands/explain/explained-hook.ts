import { reasonOf, ruleOf, type Outcome } from "../../../protocol/outcome.js";
import { payloadFiltersOf } from "../../hook-filters.js";

export type ExplainedHook = ReturnType<typeof explained>;

export function explained(outcome: Outcome) {
  const { hook, status, answer } = outcome;
  return {
    id: hook.id,
    ...(hook.unapproved && { unapproved: true }),
    status,
    decision: answer.decision ?? ("none" as const),
    rule: ruleOf(outcome) ?? null,
    reason: reasonOf(outcome) ?? answer.reason ?? null,
    filters: payloadFiltersOf(hook),
  };
}
