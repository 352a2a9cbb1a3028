import { sameJson, withoutNullish } from "../../base/json.js";
import { isCritical, type Hook } from "../../protocol/hook.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { Payload } from "../../protocol/payload.js";

/** An outcome, and the payload as it stood when the hook's step began. */
export interface OutcomeAtStep {
  outcome: Outcome;
  payloadSeen: Payload;
}

/**
 * Follows up on a rewrite of the tool input. An `allow` of an earlier version lapses: `lapsed` holds those outcomes
 * without it. Each critical hook that has not seen the final version judges it, even one whose filters skipped the
 * earlier version: `rechecked` holds their new outcomes.
 */
export async function recheck(
  earlier: readonly OutcomeAtStep[],
  final: Payload,
  judge: (hook: Hook, payload: Payload) => Promise<Outcome>,
): Promise<{ lapsed: Outcome[]; rechecked: Outcome[] }> {
  const isFinal = (input: unknown) => sameJson(input, final.tool_input);
  const outdated = earlier.filter(
    ({ outcome, payloadSeen }) => !isFinal(outcome.answer.overrides?.tool_input ?? payloadSeen.tool_input),
  );
  const lapsed = outdated
    .filter(({ outcome }) => outcome.answer.decision === "allow")
    .map(({ outcome }) => ({
      ...outcome,
      answer: withoutNullish({ ...outcome.answer, decision: undefined, reason: undefined }),
    }));
  const step = (earlier.at(-1)?.outcome.step ?? 0) + 1;
  const guards = outdated.filter(
    ({ outcome }) => isCritical(outcome.hook) && (outcome.status !== "skipped" || outcome.filtered),
  );
  const outcomes = await Promise.all(
    guards.map(({ outcome, payloadSeen }) => judge(outcome.hook, { ...final, previous: payloadSeen.previous })),
  );
  const rechecked = outcomes.flatMap((outcome) => {
    if (outcome.status === "skipped") return [];
    const { decision, reason, halt, overrides } = outcome.answer;
    const isDisplaced = decision !== "deny" && overrides?.tool_input !== undefined && !isFinal(overrides.tool_input);
    const answer = isDisplaced
      ? {
          decision: "deny" as const,
          reason: `The critical hook "${outcome.hook.id}" rewrites this input, but another hook's rewrite takes its place.`,
        }
      : withoutNullish({ decision, reason, halt });
    return [{ ...outcome, answer, step, recheck: true }];
  });
  return { lapsed, rechecked };
}
