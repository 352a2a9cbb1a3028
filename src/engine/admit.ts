import type { Answer } from "../protocol/answer.js";
import type { OverrideKey } from "../protocol/events.js";
import { isCritical, type Hook } from "../protocol/hook.js";
import { present } from "../protocol/json.js";
import type { Warning } from "../protocol/response.js";
import type { Scene } from "./call.js";

/** The message completes "Hook X …". */
type Warn = (code: Warning["code"], message: string) => void;

/** The part of an answer that has a meaning on this event and for this caller. What is lost or changed is warned of. */
export function admit(hook: Hook, given: Answer, scene: Scene, warn: Warn): Answer {
  const { decision, reason, halt, overrides, context, ...rest } = given;
  if (scene.background || scene.event.observer) {
    const kept = scene.background ? context : undefined;
    if (decision === "deny" || halt || overrides || context !== kept) {
      warn(
        "ignored",
        `gave an answer, which changes nothing ${scene.background ? "from a non-blocking hook" : `on ${scene.event.name}`}.`,
      );
    }
    return present({ ...rest, context: kept });
  }
  return admitOverrides(hook, admitVerdict(hook, given, scene, warn), scene, warn);
}

function admitVerdict(hook: Hook, given: Answer, { event, abilities }: Scene, warn: Warn): Answer {
  let { decision, reason, context } = given;
  if (given.halt) decision = event.stop || !event.deny ? undefined : "deny";
  if (given.halt && !abilities.halt && !event.stop)
    warn("degraded", `asked to end the turn, which this agent cannot do on ${event.name}.`);
  if (decision && (!event.deny || (event.stop && decision !== "deny"))) {
    // On these events Claude Code shows the model what a hook objects to.
    if (decision === "deny" && reason) context = [context, reason].filter(Boolean).join("\n\n");
    else if (decision !== "allow") warn("ignored", `answered ${decision}, which has no meaning on ${event.name}.`);
    decision = undefined;
  }
  if (decision === "ask" && !abilities.ask) {
    warn(
      "degraded",
      `asked for the user's approval, which this agent cannot ask for on ${event.name}; that counts as a denial.`,
    );
    decision = "deny";
  }
  if (decision === "deny" && !abilities.deny)
    warn("degraded", `denied, but this agent cannot be stopped on ${event.name}.`);
  if (!reason?.trim() && (decision === "deny" || decision === "ask" || given.halt)) {
    reason = `${given.halt ? "Halted" : given.decision === "ask" ? "Approval is required" : "Denied"} by the hook "${hook.id}".`;
  }
  return present({ ...given, decision, reason, context });
}

function admitOverrides(hook: Hook, answer: Answer, { event, abilities }: Scene, warn: Warn): Answer {
  const entries = Object.entries(answer.overrides ?? {}) as [OverrideKey, unknown][];
  const applies = ([key]: [OverrideKey, unknown]) => event.overrides.includes(key) && abilities.overrides.includes(key);
  const lost = entries.filter((entry) => !applies(entry)).map(([key]) => key);
  if (lost.length === 0) return answer;
  const where = lost.every((key) => event.overrides.includes(key))
    ? "by this agent, or to a call with several parts"
    : `on ${event.name}`;
  warn("override-dropped", `overrides ${lost.join(", ")}, which cannot be applied ${where}.`);
  const kept = entries.filter(applies);
  const admitted = present({ ...answer, overrides: kept.length > 0 ? Object.fromEntries(kept) : undefined });
  if (answer.decision === "deny") return admitted;
  if (isCritical(hook) && event.deny && !event.stop) {
    return {
      ...admitted,
      decision: "deny",
      reason: `The critical hook "${hook.id}" requires a change to ${lost.join(", ")} that cannot be made here.`,
    };
  }
  // What it allowed was its own version, not the one that will run.
  return answer.decision === "allow" ? present({ ...admitted, decision: undefined, reason: undefined }) : admitted;
}
