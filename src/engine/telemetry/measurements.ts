import type { Env } from "../../base/env.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { CallLine, HookLine, LineContext } from "../../state/log.js";
import { hookEntry } from "../log-entries.js";

export interface TimedLine<L> {
  line: L;
  /** Epoch milliseconds. */
  startedAt: number;
  spanId?: string;
}

/** What goes out as spans and metrics. It is made of log lines, so it too holds metadata only. */
export interface Measurements {
  context: LineContext;
  /** Absent where a background hook reports by itself. */
  call?: TimedLine<CallLine>;
  hooks: TimedLine<HookLine>[];
}

export function measureCall(
  line: CallLine,
  outcomes: readonly Outcome[],
  context: LineContext,
  now: number,
): Measurements {
  const startedAt = now - line.duration_ms;
  const hooks = outcomes.flatMap((outcome) =>
    measureHook(outcome, hookEntry(outcome, context).line, startedAt + Math.floor(outcome.startMs ?? 0)),
  );
  return { context, call: { line, startedAt, spanId: line.run_id }, hooks };
}

/**
 * Returns nothing for a hook that was skipped or is still in the background. A paused hook is measured, because its
 * fallback was applied.
 */
export function measureHook(outcome: Outcome, line: HookLine, startedAt: number): TimedLine<HookLine>[] {
  const idle = outcome.status === "background" || (outcome.status === "skipped" && !outcome.failure);
  return idle ? [] : [{ line, startedAt, spanId: outcome.spanId }];
}

export const isSilenced = (env: Env): boolean => env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true";
