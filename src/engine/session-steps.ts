import type { Config } from "../config/layers.js";
import type { Hook } from "../protocol/hook.js";
import type { InputPayload } from "../protocol/payload.js";
import type { Thread } from "../state/session.js";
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
  /** The hooks of this event. */
  hooks: readonly Hook[];
  input: InputPayload;
  config: Config;
}

const BEGINNINGS = ["session-start", "user-prompt-submit", "after-compact"];

/** Tells the session of an event before its hooks run. */
export function openCall({ event, session, now }: Scene, { hooks, input, retryPrompt, config }: Arrival): Opening {
  const isPrompt = event.name === "user-prompt-submit";
  const looksLikeRetry = isPrompt && (retryPrompt === true || isRetryPrompt(session.thread, input));
  if (looksLikeRetry && retryPrompt !== undefined)
    return { sequence: 0, isRetry: true, holdsBack: () => "this prompt is the agent's own retry" };

  if (BEGINNINGS.includes(event.name)) {
    session.update((thread, record) => {
      if (isPrompt && !looksLikeRetry) thread.stopBlocks = 0;
      if (event.name === "session-start" && config.layers.some(({ rules }) => rules)) record.started = true;
      noteRestart(event.name, input, thread);
    });
  }
  const gated = (event.name === "subagent-start" || event.name === "subagent-status") && tracksSubagents(config);
  const holdsBack = gated
    ? session.update((_, record) => gateStatus(event.name, input, { hooks, record, now: now() }))
    : () => undefined;
  return { sequence: hooks.length > 0 ? session.nextSequence() : 0, isRetry: false, holdsBack };
}

/** Tells the session how the call came out. A stop that is over its cap is let through here. */
export function closeCall(scene: Scene, fired: Fired, { input, config }: Pick<Arrival, "input" | "config">): void {
  const { event, session } = scene;
  if (event.stop) capStop(scene, fired, input);
  if (fired.response.decision === "deny") return;
  if (event.name === "subagent-stop" && tracksSubagents(config))
    session.update((_, record) => noteSubagentStop(input, record));
  // Some agents have no event after a compaction.
  if (event.name === "before-compact") session.update(forgetContext);
}

const tracksSubagents = ({ hooks }: Config): boolean => hooks.some(({ event }) => event === "subagent-status");

function noteRestart(event: string, { source }: InputPayload, thread: Thread): void {
  if (event === "session-start" && source === "clear") Object.assign(thread, { late: [], stopBlocks: 0 });
  const restarts = event === "session-start" && (source === "compact" || source === "clear");
  if (restarts || (event === "after-compact" && !thread.restarted)) forgetContext(thread);
  thread.restarted = restarts || undefined;
}

/** The model has lost its history, so `session` context and `once` hooks are due again. */
function forgetContext(thread: Thread): void {
  Object.assign(thread, { sent: {}, ran: [], restarted: undefined });
}
