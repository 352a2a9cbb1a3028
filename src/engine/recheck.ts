import { isCritical, type Hook } from "../protocol/hook.js";
import { present, sameJson } from "../protocol/json.js";
import type { Outcome } from "../protocol/outcome.js";
import type { Payload } from "../protocol/payload.js";

/** An outcome, and the payload at its step. */
export interface Judgement {
  outcome: Outcome;
  saw: Payload;
}

/**
 * After the tool input was rewritten: lets each `allow` of an earlier version lapse, and has each critical hook that
 * has not seen the final version judge it, also one whose filters passed over the earlier one. Returns the new outcomes.
 */
export async function recheck(
  judgements: readonly Judgement[],
  final: Payload,
  judge: (hook: Hook, payload: Payload) => Promise<Outcome>,
): Promise<Outcome[]> {
  const isFinal = (input: unknown) => sameJson(input, final.tool_input);
  const outdated = judgements.filter(
    ({ outcome, saw }) => !isFinal(outcome.answer.overrides?.tool_input ?? saw.tool_input),
  );
  for (const { outcome } of outdated) {
    if (outcome.answer.decision === "allow")
      outcome.answer = present({ ...outcome.answer, decision: undefined, reason: undefined });
  }
  const step = (judgements.at(-1)?.outcome.step ?? 0) + 1;
  const guards = outdated.filter(
    ({ outcome }) => isCritical(outcome.hook) && (outcome.status !== "skipped" || outcome.filtered),
  );
  const outcomes = await Promise.all(
    guards.map(({ outcome, saw }) => judge(outcome.hook, { ...final, previous: saw.previous })),
  );
  return outcomes.flatMap((outcome) => {
    if (outcome.status === "skipped") return [];
    const { decision, reason, halt, overrides } = outcome.answer;
    const insists = decision !== "deny" && overrides?.tool_input !== undefined && !isFinal(overrides.tool_input);
    const answer = insists
      ? {
          decision: "deny" as const,
          reason: `The critical hook "${outcome.hook.id}" rewrites this input, but another hook's rewrite takes its place.`,
        }
      : present({ decision, reason, halt });
    return [{ ...outcome, answer, step, recheck: true }];
  });
}
