import { objectOf, stringOf, withoutNullish } from "../../../base/json.js";
import { reasonOf, type Outcome } from "../../../protocol/outcome.js";

export type ExplainedHook = ReturnType<typeof explained>;

export function explained(outcome: Outcome) {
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
