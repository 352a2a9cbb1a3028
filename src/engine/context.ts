import type { Layer } from "../config/layers.js";
import { fingerprint } from "../protocol/fingerprint.js";
import { present } from "../protocol/json.js";
import type { Outcome } from "../protocol/outcome.js";
import type { ContextEntry } from "../protocol/response.js";
import { mainThread, type Contribution, type Thread } from "../state/session.js";
import { fitContext } from "./budget.js";
import type { Fired, Scene } from "./call.js";
import { releaseOnce } from "./runner.js";

const MAX_LATE_ENTRIES = 32;
const MAX_LATE_CHARS = 100_000;

/** Fills in the response's context: rules, then what was waiting, then this call's own. Text counts as sent only if the caller can take it. */
export async function deliverContext(
  scene: Scene,
  { response, outcomes }: Fired,
  layers: readonly Layer[],
): Promise<void> {
  const { event, abilities, session } = scene;
  const denied = response.decision === "deny";
  const own = contributionsOf(outcomes);
  if (event.opens && denied) {
    // No model call follows, so nothing is marked as sent.
    releaseOnce(
      outcomes.filter(({ hook, answer }) => hook.once && answer.context).map(({ hook }) => hook),
      scene,
    );
    if (abilities.context && abilities.contextOnDeny)
      response.context = fitContext(own.filter(isNew(session.thread)), scene).map(entryOf);
    return;
  }
  if (!abilities.context || (denied && !abilities.contextOnDeny)) {
    if (!keepForLater(own, scene)) {
      const message = `This agent takes no context on ${event.name}, and none can be kept for later without a session.`;
      response.warnings.push({ code: "context-dropped", hook: own[0]?.id, message });
    }
    return;
  }

  // At a prompt, rules go out if their text has changed, a compaction has passed, or the start could not carry them.
  const rulesDue =
    layers.some(({ rules }) => rules) &&
    (event.name === "session-start" || (event.name === "user-prompt-submit" && session.record.started));
  const rules = rulesDue ? (await import("./rules.js")).readRules(layers, response.warnings) : [];
  const dueIn = (thread: Thread) =>
    distinct([...rules, ...(abilities.lateContext ? thread.late : []), ...own].filter(isNew(thread)));
  const take = (thread: Thread): Contribution[] => {
    const due = dueIn(thread);
    for (const { key, text, retention } of due) if (retention === "session") thread.sent[key] = fingerprint(text);
    if (abilities.lateContext) thread.late = [];
    return due;
  };
  if (rules.length + own.length === 0 && !abilities.lateContext) return;
  const due = dueIn(session.thread);
  const changesSession = due.some(({ late, retention }) => late ?? retention === "session");
  response.context = fitContext(changesSession ? session.update(take) : due, scene).map(entryOf);
}

/** The parts of a patch often draw the same text from a hook. */
const distinct = (entries: Contribution[]): Contribution[] => [
  ...new Map(entries.map((entry) => [entry.key + entry.text, entry])).values(),
];

export function contributionsOf(outcomes: readonly Outcome[]): Contribution[] {
  return outcomes.flatMap(({ hook, answer: { context: text }, stale }) => {
    const { id, key, scope, retention, maxChars, file, settings } = hook;
    return text?.trim() && retention !== "none"
      ? [{ id, key, scope, retention, maxChars, text, stale, layer: file, budget: settings.contextBudget }]
      : [];
  });
}

/** Leaves context for the session's next event that can carry it. Returns false if it is lost. */
export function keepForLater(entries: readonly Contribution[], { session, event }: Scene): boolean {
  if (entries.length === 0) return true;
  session.update((own, record) => {
    // A subagent that has stopped has no next event.
    const thread = event.name === "subagent-stop" ? mainThread(record) : own;
    const added = entries.map((entry) => ({ ...entry, text: entry.text.slice(0, MAX_LATE_CHARS), late: true }));
    const isReplaced = (old: Contribution) =>
      added.some(({ key, text }) => key === old.key && (text === old.text || old.retention === "session"));
    thread.late = [...thread.late.filter((old) => !isReplaced(old)), ...added].slice(-MAX_LATE_ENTRIES);
  });
  return session.kept;
}

const isNew =
  (thread: Thread) =>
  ({ key, text, retention }: Contribution): boolean =>
    retention === "turn" || thread.sent[key] !== fingerprint(text);

const entryOf = ({ id, scope, retention, text, stale, late }: Contribution): ContextEntry => ({
  hook: id,
  scope,
  retention,
  text,
  ...present({ stale: stale || undefined, late }),
});
