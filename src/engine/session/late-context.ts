import { plural } from "../../base/text.js";
import { LIMITS, withCommas } from "../../protocol/limits.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { Warning } from "../../protocol/response.js";
import { countLostTexts, type ContextItem } from "../../state/session-record.js";
import { mainThread } from "../../state/session.js";
import type { Call } from "../call.js";

/** Leaves context for the session's next event that can carry it. Returns false if it is lost. */
export function keepForLater(entries: readonly ContextItem[], { session, event }: Call): boolean {
  if (entries.length === 0) return true;
  session.update((own, record) => {
    // A subagent that has stopped has no next event.
    const thread = event.name === "subagent-stop" ? mainThread(record) : own;
    const added = entries.map((entry) => ({ ...entry, text: entry.text.slice(0, LIMITS.lateChars), late: true }));
    countLostTexts(record, entries.filter(({ text }) => text.length > LIMITS.lateChars).length);
    const isReplaced = (old: ContextItem) =>
      added.some(({ key, text }) => key === old.key && (text === old.text || old.retention === "session"));
    thread.late = [...thread.late.filter((old) => !isReplaced(old)), ...added];
  });
  return session.isStored;
}

/** Tells, once, of the late context that the session had no room for, in this call or an earlier one. */
export function lostContextWarnings({ session }: Call): Warning[] {
  const count = session.takeLostTexts();
  if (count === 0) return [];
  const message =
    `The session had no room for all its late context, and dropped or cut ${plural(count, "text")}. ` +
    `It keeps the last ${LIMITS.lateTexts} of a conversation, each up to ${withCommas(LIMITS.lateChars)} characters, ` +
    `and for all subagents together ${LIMITS.subagentLateTexts} texts or ${withCommas(LIMITS.subagentLateChars)} characters.`;
  return [{ code: "context-dropped", message }];
}

/** The context that these outcomes give, with the limits that apply to each text. */
export function contextItemsOf(outcomes: readonly Outcome[]): ContextItem[] {
  return outcomes.flatMap(({ hook, answer: { context: text }, stale }) => {
    const { id, key, scope, retention, maxChars, file, settings } = hook;
    return text?.trim() && retention !== "none"
      ? [{ id, key, scope, retention, maxChars, text, stale, layer: file, budget: settings.contextBudget }]
      : [];
  });
}
