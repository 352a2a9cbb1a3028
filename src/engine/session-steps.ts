import type { Hook } from "../protocol/hook.js";
import type { InputPayload } from "../protocol/payload.js";
import type { SessionRecord, Thread } from "../state/session.js";
import type { Call, Fired, Scene } from "./call.js";
import { capStop, isRetryPrompt } from "./stop-cap.js";
import { gateStatus, noteSubagentStop } from "./subagents.js";

export interface Opening {
  sequence: number;
  /** The prompt is the agent's own, so it is no event for hooks. */
  isRetry: boolean;
  /** Why the session holds a hook back from this call. */
  holdsBack: (hook: Hook) => string | undefined;
}

interface Arrival extends Pick<Call, "retryPrompt"> {
  hooks: readonly Hook[];
  input: InputPayload;
  hasRules: boolean;
}

const CHANGES_SESSION = ["session-start", "user-prompt-submit", "after-compact", "subagent-start"];

/** Tells the session of an event before its hooks run, in one write; in none, if nothing would come of it. */
export function openCall({ event, session, now }: Scene, { hooks, input, retryPrompt, hasRules }: Arrival): Opening {
  const isPrompt = event.name === "user-prompt-submit";
  const looksLikeRetry = isPrompt && (retryPrompt === true || isRetryPrompt(session.thread, input));
  const isRetry = looksLikeRetry && retryPrompt !== undefined;
  if (isRetry) return { sequence: 0, isRetry, holdsBack: () => "this prompt is the agent's own retry" };

  const matters =
    hooks.length > 0 || (CHANGES_SESSION.includes(event.name) && (hasRules || session.record.sequence > 0));
  if (!matters) return { sequence: 0, isRetry, holdsBack: () => undefined };
  return session.update((thread, record) => {
    if (isPrompt && !looksLikeRetry) thread.stopBlocks = 0;
    noteRestart(event.name, input, thread, record);
    return {
      sequence: ++record.sequence,
      isRetry,
      holdsBack: gateStatus(event.name, input, { hooks, record, now: now() }),
    };
  });
}

/** Tells the session how the call came out. A stop that is over its cap is let through here. */
export function closeCall(scene: Scene, fired: Fired, input: InputPayload): void {
  const { event, session } = scene;
  if (event.stop) capStop(scene, fired, input);
  if (fired.response.decision === "deny") return;
  if (event.name === "subagent-stop" && session.record.sequence > 0)
    session.update((_, record) => noteSubagentStop(input, record));
  // Some agents have no event after a compaction.
  if (event.name === "before-compact" && session.record.sequence > 0) session.update(forgetContext);
}

function noteRestart(event: string, { source }: InputPayload, thread: Thread, record: SessionRecord): void {
  if (event === "session-start") record.started = true;
  if (event === "session-start" && source === "clear") Object.assign(thread, { late: [], stopBlocks: 0 });
  const restarts = event === "session-start" && (source === "compact" || source === "clear");
  if (restarts || (event === "after-compact" && !thread.restarted)) forgetContext(thread);
  if (CHANGES_SESSION.includes(event)) thread.restarted = restarts || undefined;
}

/** The model has lost its history, so `session` context and `once` hooks are due again. */
function forgetContext(thread: Thread): void {
  Object.assign(thread, { sent: {}, ran: [], restarted: undefined });
}
