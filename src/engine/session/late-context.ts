import type { Outcome } from "../../protocol/outcome.js";
import { mainThread, type ContextItem } from "../../state/session.js";
import type { Call } from "../call.js";

const MAX_LATE_ENTRIES = 32;

const MAX_LATE_CHARS = 100_000;

/** Leaves context for the session's next event that can carry it. Returns false if it is lost. */
export function keepForLater(entries: readonly ContextItem[], { session, event }: Call): boolean {
  if (entries.length === 0) return true;
  session.update((own, record) => {
    // A subagent that has stopped has no next event.
    const thread = event.name === "subagent-stop" ? mainThread(record) : own;
    const added = entries.map((entry) => ({ ...entry, text: entry.text.slice(0, MAX_LATE_CHARS), late: true }));
    const isReplaced = (old: ContextItem) =>
      added.some(({ key, text }) => key === old.key && (text === old.text || old.retention === "session"));
    thread.late = [...thread.late.filter((old) => !isReplaced(old)), ...added].slice(-MAX_LATE_ENTRIES);
  });
  return session.isStored;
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
