import { textOf, type InputPayload } from "../protocol/payload.js";
import type { Thread } from "../state/session.js";
import type { Fired, Scene } from "./call.js";

const REASON_CHARS = 60;

/** Some agents send a denied stop's reason back as a prompt. That is not the user speaking. */
export function isRetryPrompt({ stopBlocks, stopReason }: Thread, { prompt }: InputPayload): boolean {
  return stopBlocks > 0 && stopReason !== undefined && (textOf(prompt)?.includes(stopReason) ?? false);
}

/** Counts the stops denied in a row, and lets one through when the hooks that deny it have used up their cap. */
export function capStop({ session }: Scene, { response, outcomes }: Fired, input: InputPayload): void {
  const denied = response.decision === "deny";
  if (!denied && session.thread.stopBlocks === 0) return;
  const deniers = outcomes.filter(({ answer }) => answer.decision === "deny").map(({ hook }) => hook);
  const cap = Math.max(0, ...deniers.map(({ settings }) => settings.maxStopBlocks));
  const withinCap = session.update((thread) => {
    thread.stopBlocks = denied && thread.stopBlocks < cap ? thread.stopBlocks + 1 : 0;
    thread.stopReason = thread.stopBlocks > 0 ? response.reason?.trim().slice(0, REASON_CHARS) : undefined;
    return thread.stopBlocks > 0;
  });
  const uncounted = !session.kept && input.stop_hook_active === true;
  if (!denied || (withinCap && !uncounted)) return;
  const names = deniers.map(({ id }) => `"${id}"`).join(", ");
  const why = uncounted
    ? "it was denied before, and no count can be kept for this session"
    : `it was denied ${cap} times in a row (maxStopBlocks)`;
  response.warnings.push({
    code: "stop-cap",
    hook: deniers[0]?.id,
    message: `The stop goes through although hook ${names} denies it: ${why}. The last reason: ${response.reason}`,
  });
  response.decision = "none";
  response.reason = null;
}
