import { sameJson, textOf, type JsonObject } from "../../base/json.js";
import type { Overrides } from "../../generated/answer.js";
import type { OverrideKey } from "../../protocol/events.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { Payload } from "../../protocol/payload.js";
import type { Warning } from "../../protocol/response.js";

/**
 * Merges the overrides of outcomes that are given in config order. A later step's override replaces an earlier step's,
 * which it has seen; within a step the first hook wins. Additions to the system prompt are all kept.
 */
export function foldOverrides(
  outcomes: readonly Outcome[],
  appended?: string,
): { overrides: Overrides; conflicts: Warning[] } {
  const overrides: JsonObject = {};
  const winners = new Map<OverrideKey, Outcome>();
  const conflicts: Warning[] = [];
  for (const outcome of outcomes) {
    for (const [key, value] of Object.entries(outcome.answer.overrides ?? {}) as [OverrideKey, unknown][]) {
      const winner = winners.get(key);
      if (key === "system_prompt_append") {
        overrides[key] = appended = [appended, value].filter(Boolean).join("\n\n");
      } else if (!winner || (winner.part === outcome.part && winner.step !== outcome.step)) {
        winners.set(key, outcome);
        overrides[key] = value;
      } else if (!sameJson(overrides[key], value)) {
        const message = `Hook "${outcome.hook.id}" overrides ${key}, but "${winner.hook.id}" ran beside it and comes first. Make them sequential to apply both.`;
        conflicts.push({ code: "override-conflict", hook: outcome.hook.id, message });
      }
    }
  }
  return { overrides, conflicts };
}

/** The payload as the next step sees it. */
export function applyOverrides(payload: Payload, step: readonly Outcome[]): Payload {
  if (!step.some(({ answer }) => answer.overrides)) return payload;
  return { ...payload, ...foldOverrides(step, textOf(payload.system_prompt_append)).overrides };
}
