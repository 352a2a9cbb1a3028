import { strictest, type Answer, type Decision } from "../protocol/answer.js";
import type { EventSpec } from "../protocol/events.js";
import { isCritical } from "../protocol/hook.js";
import { present } from "../protocol/json.js";
import type { Outcome } from "../protocol/outcome.js";
import type { HookReport, Response } from "../protocol/response.js";
import { foldOverrides } from "./overrides.js";

interface Setting {
  event: EventSpec;
  /** How many parts the call has. */
  parts: number;
  dryRun?: boolean;
}

/** Fills in a response from outcomes in config order: all but its context, which depends on the session. */
export function merge(response: Response, outcomes: readonly Outcome[], { event, parts, dryRun }: Setting): void {
  const answers = outcomes.map(({ answer }) => answer);
  const halt = answers.some((answer) => answer.halt);
  const decision = halt && event.stop ? "none" : decisionOf(outcomes, parts);
  const decisive = answers.filter((answer) => answer.halt ?? (decision !== "none" && answer.decision === decision));
  // A result that a failed guard withholds stays withheld, whatever another hook made of it.
  const withheld = outcomes.find(({ failure, hook, answer }) => failure && isCritical(hook) && answer.overrides)?.answer
    .overrides;
  const { overrides, conflicts } = foldOverrides(outcomes);
  const warnings = [...response.warnings, ...outcomes.flatMap((outcome) => outcome.warnings ?? []), ...conflicts];

  response.decision = decision;
  response.reason = texts(decisive, "reason").join("\n") || null;
  response.halt = halt;
  response.overrides = { ...overrides, ...withheld };
  response.summary = texts(answers, "summary").join("\n") || null;
  response.data = Object.fromEntries(
    outcomes.filter(({ answer }) => answer.data !== undefined).map(({ hook, answer }) => [hook.id, answer.data]),
  );
  response.messages.push(...texts(answers, "message"));
  response.warnings = [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
  response.hooks = outcomes.map((outcome) => ({ ...reportOf(outcome), ...(dryRun && planOf(outcome)) }));
}

/** A call with several parts is allowed only if every part is. */
function decisionOf(outcomes: readonly Outcome[], parts: number): Decision {
  const decision = strictest(outcomes.map(({ answer }) => answer.decision));
  const allowed = new Set(outcomes.filter(({ answer }) => answer.decision === "allow").map(({ part }) => part));
  return decision === "allow" && allowed.size < parts ? "none" : decision;
}

const texts = (answers: readonly Answer[], key: "reason" | "summary" | "message"): string[] => [
  ...new Set(answers.flatMap((answer) => answer[key] || [])),
];

export const reasonOf = (outcome: Outcome): string | undefined =>
  outcome.status === "skipped" ? outcome.reason : outcome.failure?.cause;

function reportOf(outcome: Outcome): HookReport {
  const { hook, status, answer, exitCode, durationMs = 0, recheck, part } = outcome;
  const optional = present({ reason: reasonOf(outcome), decision: answer.decision, recheck, part });
  return {
    id: hook.id,
    scope: hook.scope,
    status,
    exit_code: exitCode ?? null,
    duration_ms: Math.round(durationMs),
    ...optional,
  };
}

function planOf({ hook, step, status }: Outcome): Partial<HookReport> {
  return present({
    file: hook.file,
    execution: hook.execution,
    step: status === "planned" ? step : undefined,
    timeout_ms: hook.timeoutMs,
    critical: isCritical(hook),
  });
}
