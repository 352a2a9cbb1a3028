import { basename, extname } from "node:path";
import type { HookConfig } from "../generated/config.js";
import { readAnswer } from "../protocol/answer.js";
import type { EventSpec, OverrideKey } from "../protocol/events.js";
import type { JsonObject } from "../protocol/json.js";
import type { Checker } from "./check.js";
import { commandName, scriptsOf } from "./scripts.js";
import type { HookSpec } from "./spec.js";

const ACTION_KEYS = ["command", "answer"];

type Compiled = Pick<HookSpec, "action" | "scripts">;

/** What a hook does, and the files that it runs. */
export function compileAction(
  valid: Partial<HookConfig>,
  given: JsonObject,
  event: EventSpec,
  check: Checker,
): Compiled {
  const keys = ACTION_KEYS.filter((key) => key in given);
  if (keys.length > 1) check.error([], `has both ${keys.join(" and ")}. Keep one.`);
  if (keys.length === 0 && check.errors.length === 0)
    check.error([], `has nothing to run. Add one of: ${ACTION_KEYS.join(", ")}.`);
  if (valid.command !== undefined) return commandAction(valid.command, valid, check);
  if (valid.answer !== undefined) return answerAction(valid.answer, event, check);
  return { action: { kind: "invalid", problem: check.errors.join(" ") }, scripts: [] };
}

function commandAction(command: string, { args, shell, env }: Partial<HookConfig>, check: Checker): Compiled {
  if (/^\s*[“‘]/.test(command)) check.error("command", "command is wrapped in curly quotes. Use straight ones.");
  const action = { kind: "command" as const, command, args: args?.map(String), shell };
  return { action, scripts: scriptsOf(action, env) };
}

function answerAction(given: JsonObject, event: EventSpec, check: Checker): Compiled {
  const { answer = {}, failure, warnings = [] } = readAnswer(given);
  if (failure) check.error("answer", `in its answer, ${failure.detail}.`);
  for (const { message } of warnings) check.error("answer", message);
  for (const key of Object.keys(answer.overrides ?? {}) as OverrideKey[]) {
    if (!event.overrides.includes(key))
      check.warn("answer", `${key} cannot be overridden on ${event.name}. Remove it.`);
  }
  return { action: { kind: "answer", answer }, scripts: [] };
}

/** The name of the script or program, else the kind of action. */
export function defaultId(given: JsonObject): string {
  if (typeof given.command !== "string") return ACTION_KEYS.find((key) => key in given) ?? "hook";
  const name = basename(
    commandName({ command: given.command, args: Array.isArray(given.args) ? given.args.map(String) : undefined }),
  );
  return (
    basename(name, extname(name))
      .replace(/[^\p{L}\p{N}_.-]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 60) || "hook"
  );
}
