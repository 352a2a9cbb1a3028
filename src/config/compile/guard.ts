import { nearMiss } from "../../base/near-miss.js";
import type { HookConfig } from "../../generated/config.js";
import { RULES } from "../../guards/index.js";
import { REDACTIONS } from "../../guards/redact-secrets.js";
import type { EventSpec } from "../../protocol/events.js";
import type { Action, GuardName } from "../../protocol/hook.js";
import { isOn, type Checker } from "./checker.js";

/** A built-in guard on an event on which it would guard nothing is an error. */
export function guardAction(name: GuardName, valid: Partial<HookConfig>, event: EventSpec, check: Checker): Action {
  const isRedactor = name === "redact-secrets";
  if (isRedactor ? event.name !== "after-tool-call" : !event.gatesTool) {
    const right = isRedactor ? "after-tool-call" : "before-tool-call";
    check.error("guard", `guard: ${name} has nothing to judge on ${event.name}. Move it to ${right}.`);
  }
  if (isRedactor && isOn(valid.ask)) check.warn("ask", "ask has no effect on a guard that refuses nothing. Remove it.");
  if ([valid.runs ?? []].flat().some((pattern) => !pattern.trim().startsWith("!")))
    check.warn(
      "runs",
      "with a plain pattern in runs, the guard judges only calls that match it. To excuse a command, start its pattern with !.",
    );
  const ids = (RULES.get(name) ?? REDACTIONS).map(({ id }) => id);
  const skipRules = [valid.skipRules ?? []].flat().flatMap((list) => list.split(/[\s,]+/).filter(Boolean));
  for (const id of skipRules.filter((each) => !ids.includes(each))) {
    const meant = nearMiss(id, ids);
    const fix = meant ? `Did you mean "${meant}"?` : `Its rules are ${ids.join(", ")}.`;
    check.warn("skipRules", `${name} has no rule "${id}". ${fix}`);
  }
  return { kind: "guard", name, skipRules, ask: isOn(valid.ask) };
}
