import { codeOf, messageOf } from "../protocol/errors.js";
import type { Hook } from "../protocol/hook.js";
import { failed, filtered, type Outcome } from "../protocol/outcome.js";
import { namesIn } from "../protocol/patterns.js";
import { textOf, type Payload } from "../protocol/payload.js";
import { bounded } from "./bounded.js";
import type { Scene } from "./call.js";
import { conclude } from "./conclude.js";

/** The outcome of a hook whose matcher rules it out. No override can change that, so it is known from the start. */
export function byMatcher(hook: Hook, payload: Payload, scene: Scene): Outcome | undefined {
  const { matcher } = hook;
  if (matcher === undefined) return undefined;
  const field = scene.event.matches;
  const subject = field && (textOf(payload[field]) ?? (field === "agent_type" ? textOf(payload.agent) : undefined));
  try {
    const matches =
      subject && (namesIn(matcher)?.includes(subject) ?? bounded(hook, scene, () => new RegExp(matcher).test(subject)));
    return matches ? undefined : filtered(hook, `matcher ${matcher} does not match`);
  } catch (error) {
    return unevaluable(hook, "matcher", error, scene);
  }
}

/** The outcome of a hook that its other filters rule out, given the payload as it stands at the hook's turn. */
export async function byContent(hook: Hook, payload: Payload, scene: Scene): Promise<Outcome | undefined> {
  let key = "files";
  try {
    const { files, if: rule, condition } = hook;
    if (files) {
      const { matchesFiles } = await import("./match-files.js");
      if (!bounded(hook, scene, () => matchesFiles(files, hook, payload)))
        return filtered(hook, "files does not match");
    }
    key = "if";
    if (rule !== undefined) {
      const { matchesRule } = await import("./match-rule.js");
      if (!bounded(hook, scene, () => matchesRule(rule, hook, payload)))
        return filtered(hook, `if ${rule} does not match`);
    }
    key = "condition";
    if (condition === undefined) return undefined;
    const { evaluate } = await import("./expression.js");
    const value = bounded(hook, scene, () => evaluate(condition, payload));
    if (value === undefined) return filtered(hook, "condition reads a field that this payload lacks");
    if (typeof value !== "boolean") throw new Error("it gives neither true nor false");
    return value ? undefined : filtered(hook, "condition is false");
  } catch (error) {
    return unevaluable(hook, key, error, scene);
  }
}

/** A CEL error may quote the payload, so its text goes to the user and only its code to the log. */
export function unevaluable(hook: Hook, key: string, error: unknown, scene: Scene): Outcome {
  const summary = (error as { summary?: string }).summary;
  const why = summary ? codeOf(error)?.replaceAll("_", " ") : messageOf(error);
  return conclude(hook, failed("condition", `has a ${key} that cannot be evaluated (${why})`, summary), scene);
}
