import { isRefusal } from "../protocol/answer.js";
import type { Hook } from "../protocol/hook.js";
import { didRun, skipped, type Outcome } from "../protocol/outcome.js";
import type { Payload, Previous } from "../protocol/payload.js";
import type { Scene } from "./call.js";
import { byContent, byMatcher } from "./filters.js";
import { applyOverrides } from "./overrides.js";
import type { Judgement } from "./recheck.js";

export interface Steps {
  scene: Scene;
  /** The outcome of a hook that is ruled out for this whole call. */
  skip: (hook: Hook) => Outcome | undefined;
  run: (hook: Hook, payload: Payload) => Promise<Outcome>;
  /** Hands over a non-blocking hook. */
  detach: (hook: Hook, payload: Payload) => Outcome;
}

/**
 * Turns hooks into their outcomes, in config order. A step is one sequential hook, or neighbouring parallel ones.
 * The hooks of a step see only earlier steps and the one that their condition waits for, so no outcome depends on
 * which hook finishes first.
 */
export async function schedule(hooks: readonly Hook[], first: Payload, steps: Steps): Promise<Outcome[]> {
  const outcomes = new Map<Hook, Outcome>();
  for (const hook of hooks) {
    const ruledOut = steps.skip(hook) ?? byMatcher(hook, first, steps.scene);
    if (ruledOut?.status === "skipped") outcomes.set(hook, ruledOut);
    else if (ruledOut) outcomes.set(hook, { ...ruledOut, step: 0 });
  }

  const judgements: Judgement[] = [];
  let payload = first;
  let denied = [...outcomes.values()].some(({ answer }) => isRefusal(answer));
  for (const [step, members] of stepsOf(hooks.filter((hook) => !outcomes.has(hook))).entries()) {
    const done = (await runStep(members, payload, denied, steps)).map((outcome) => ({ ...outcome, step }));
    for (const outcome of done) outcomes.set(outcome.hook, outcome);
    judgements.push(...done.map((outcome) => ({ outcome, saw: payload })));
    denied ||= done.some(({ answer }) => isRefusal(answer));
    payload = withPrevious(applyOverrides(payload, done), done.findLast(didRun));
  }

  const rewritten = !denied && judgements.some(({ saw }) => saw.tool_input !== payload.tool_input);
  const again = rewritten
    ? await (await import("./recheck.js")).recheck(judgements, payload, (hook, final) => judge(hook, final, steps))
    : [];
  return [...hooks.flatMap((hook) => outcomes.get(hook) ?? []), ...again];
}

/** A non-blocking hook does not part its parallel neighbours. */
function stepsOf(hooks: readonly Hook[]): Hook[][] {
  const steps: Hook[][] = [];
  let open: Hook[] | undefined;
  for (const hook of hooks) {
    const alone = hook.execution === "sequential";
    if (alone || !open) steps.push((open = []));
    open.push(hook);
    if (alone) open = undefined;
  }
  return steps;
}

function runStep(members: readonly Hook[], payload: Payload, denied: boolean, steps: Steps): Promise<Outcome[]> {
  const running: Promise<Outcome>[] = [];
  const start = async (hook: Hook, earlier: number): Promise<Outcome> => {
    if (denied && hook.output !== "ignore" && !hook.readsPrevious) return skipped(hook, "an earlier hook has denied");
    let previous: Outcome | undefined;
    for (let index = earlier - 1; hook.readsPrevious && index >= 0 && !previous; index--) {
      const outcome = await running[index];
      if (outcome && didRun(outcome)) previous = outcome;
    }
    return judge(hook, withPrevious(payload, previous), steps);
  };
  for (const hook of members) running.push(start(hook, running.length));
  return Promise.all(running);
}

async function judge(hook: Hook, payload: Payload, steps: Steps): Promise<Outcome> {
  const ruledOut = await byContent(hook, payload, steps.scene);
  return ruledOut ?? (hook.execution === "non-blocking" ? steps.detach(hook, payload) : steps.run(hook, payload));
}

function withPrevious(payload: Payload, outcome: Outcome | undefined): Payload {
  if (!outcome) return payload;
  const { hook, status, exitCode, answer } = outcome;
  // A failure without an exit code still must not look like success: 124 is what timeout(1) gives.
  const returnCode =
    status === "timeout" ? 124 : status === "failed" ? exitCode || 1 : outcome.failure ? 0 : (exitCode ?? 0);
  const previous: Previous = {
    id: hook.id,
    status: status === "planned" ? "ok" : status,
    returnCode,
    decision: answer.decision ?? "none",
    data: answer.data ?? null,
  };
  return { ...payload, previous };
}
