import type { InputPayload } from "../../protocol/payload.js";
import type { Warning } from "../../protocol/response.js";
import type { Call } from "../call.js";
import type { MergedOutcomes } from "./merge.js";

/** How much of a denied stop's reason is kept, by which to recognise it when the agent sends it back as a prompt. */
const REASON_CHARS = 60;

/** Counts the stops denied in a row, and lets one through when the hooks that deny it have used up their cap. */
export function capDeniedStops({ session }: Call, input: InputPayload, merged: MergedOutcomes): MergedOutcomes {
  const denied = merged.decision === "deny";
  if (!denied && session.thread.stopBlocks === 0) return merged;
  const deniers = merged.outcomes.filter(({ answer }) => answer.decision === "deny").map(({ hook }) => hook);
  const cap = Math.max(0, ...deniers.map(({ settings }) => settings.maxStopBlocks));
  const withinCap = session.update((thread) => {
    thread.stopBlocks = denied && thread.stopBlocks < cap ? thread.stopBlocks + 1 : 0;
    thread.stopReason = thread.stopBlocks > 0 ? merged.reason?.trim().slice(0, REASON_CHARS) : undefined;
    return thread.stopBlocks > 0;
  });
  const uncounted = !session.isStored && input.stop_hook_active === true;
  if (!denied || (withinCap && !uncounted)) return merged;
  const names = deniers.map(({ id }) => `"${id}"`).join(", ");
  const why = uncounted
    ? "it was denied before, and no count can be kept for this session"
    : `it was denied ${cap} times in a row (maxStopBlocks)`;
  const warning: Warning = {
    code: "stop-cap",
    hook: deniers[0]?.id,
    message: `The stop goes through although hook ${names} denies it: ${why}. The last reason: ${merged.reason}`,
  };
  return { ...merged, decision: "none", reason: null, warnings: [...merged.warnings, warning] };
}
