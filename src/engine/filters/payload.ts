import { codeOf, messageOf } from "../../base/errors.js";
import { textOf } from "../../base/json.js";
import { namesIn } from "../../config/patterns.js";
import type { Hook } from "../../protocol/hook.js";
import { failed, filtered, type Outcome } from "../../protocol/outcome.js";
import type { Payload } from "../../protocol/payload.js";
import type { Call } from "../call.js";
import { outcomeOf } from "../outcome/from-result.js";
import { withTimeLimit } from "./time-limit.js";

/** The outcome of a hook whose matcher rules it out. No override can change that, so it is known from the start. */
export function filterByMatcher(hook: Hook, payload: Payload, call: Call): Outcome | undefined {
  const { matcher } = hook;
  if (matcher === undefined) return undefined;
  const field = call.event.matches;
  const subject = field && (textOf(payload[field]) ?? (field === "agent_type" ? textOf(payload.agent) : undefined));
  try {
    const matches =
      subject &&
      (namesIn(matcher)?.includes(subject) ?? withTimeLimit(hook, call, () => new RegExp(matcher).test(subject)));
    return matches ? undefined : filtered(hook, `matcher ${matcher} does not match`);
  } catch (error) {
    return evaluationFailure(hook, "matcher", error, call);
  }
}

/** The outcome of a hook that its other filters rule out, given the payload as it stands at the hook's turn. */
export async function filterByContent(hook: Hook, payload: Payload, call: Call): Promise<Outcome | undefined> {
  let key = "files";
  try {
    const { files, if: rule, condition } = hook;
    if (files) {
      const { matchesFiles } = await import("./match-files.js");
      if (!withTimeLimit(hook, call, () => matchesFiles(files, hook, payload)))
        return filtered(hook, "files does not match");
    }
    key = "if";
    if (rule !== undefined) {
      const { matchesRule } = await import("./match-rule.js");
      if (!withTimeLimit(hook, call, () => matchesRule(rule, hook, payload)))
        return filtered(hook, `if ${rule} does not match`);
    }
    key = "condition";
    if (condition === undefined) return undefined;
    const { evaluate } = await import("./expression.js");
    const value = withTimeLimit(hook, call, () => evaluate(condition, payload));
    if (value === undefined) return filtered(hook, "condition reads a field that this payload lacks");
    if (typeof value !== "boolean") throw new Error("it gives neither true nor false");
    return value ? undefined : filtered(hook, "condition is false");
  } catch (error) {
    return evaluationFailure(hook, key, error, call);
  }
}

/** A CEL error may quote the payload, so its text goes to the user and only its code to the log. */
export function evaluationFailure(hook: Hook, key: string, error: unknown, call: Call): Outcome {
  const summary = (error as { summary?: string }).summary;
  const why = summary ? codeOf(error)?.replaceAll("_", " ") : messageOf(error);
  return outcomeOf(hook, failed("condition", `has a ${key} that cannot be evaluated (${why})`, summary), call);
}
