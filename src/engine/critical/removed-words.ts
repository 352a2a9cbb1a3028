import { withoutNullish } from "../../base/json.js";
import type { Outcome } from "../../protocol/outcome.js";
import { foldOverrides } from "../outcome/overrides.js";
import { withheldBy } from "./index.js";

/** Shorter runs of letters and digits give little away, and turn up in any sentence. */
const WORD = /[\p{L}\p{N}]{4,}/gu;
const JSON_ESCAPE = /\\(u[\da-f]{4}|.)/g;

/**
 * A hook that has seen a tool's result may quote it to the model. Once a critical hook has replaced that result, the
 * words that are gone from it are masked in what the hooks say.
 */
export function withoutRemovedWords(outcomes: Outcome[], original: unknown): Outcome[] {
  if (!outcomes.some(mayQuote)) return outcomes;
  const final = withheldBy(outcomes) ?? foldOverrides(outcomes).overrides;
  const removed = new Set(wordsOf(original));
  for (const word of wordsOf(final.tool_response)) removed.delete(word);
  const masked = (text: string | undefined) => text?.replace(WORD, (word) => (removed.has(word) ? "[withheld]" : word));
  return outcomes.map((outcome) => {
    if (!mayQuote(outcome)) return outcome;
    const { reason, context, summary } = outcome.answer;
    const texts = withoutNullish({ reason: masked(reason), context: masked(context), summary: masked(summary) });
    return { ...outcome, answer: { ...outcome.answer, ...texts } };
  });
}

/** Fixed answers and built-in guards quote no result. */
const mayQuote = ({ hook: { action }, answer: { reason, context, summary } }: Outcome): boolean =>
  action.kind !== "answer" && action.kind !== "guard" && (reason ?? context ?? summary) !== undefined;

/** A hook may quote the text or its JSON, in which an escape such as `\n` runs into the next word. */
function wordsOf(value: unknown): string[] {
  const json = JSON.stringify(value ?? "");
  return `${json} ${json.replace(JSON_ESCAPE, " ")}`.match(WORD) ?? [];
}
