import { readFileSync } from "node:fs";
import { isatty } from "node:tty";
import type { Call } from "../../../engine/call.js";
import { codeOf, HookrunError } from "../../../protocol/errors.js";
import type { EventSpec } from "../../../protocol/events.js";
import { randomId } from "../../../protocol/fingerprint.js";
import { isObject, sameJson, tryParse, type JsonObject } from "../../../protocol/json.js";
import { PayloadReader } from "../../../protocol/payload-reader.js";
import { samplePayload } from "../../samples.js";
import type { FireOptions } from "../options.js";
import { readPayload } from "../stdin.js";

interface Assignment {
  field: string;
  text: string;
  json: boolean;
}

/**
 * The payload from `--payload`, else stdin, else a sample; then changed by `--set`. As on stdin, an Error stands for
 * one that cannot be read. A mistake in a flag is thrown.
 */
export async function shapePayload(
  event: EventSpec,
  call: Pick<Call, "cwd" | "signal" | "deadlineMs">,
  options: FireOptions,
): Promise<{ payload: unknown; sample: boolean }> {
  const assignments = (options.set ?? []).map(parseAssignment);
  const given =
    options.payload === undefined || options.payload === "-"
      ? await fromStdin(event, call, options.payload === "-")
      : fromFile(options.payload);
  const sample = options.payload === undefined && sameJson(given, {});
  // Each sample is a session of its own, or `once` hooks and the cap on stops would make two tries differ.
  const payload = sample
    ? { session_id: `sample-${randomId()}`, ...samplePayload(event.name, call.cwd, toolOf(assignments)) }
    : given;
  if (isObject(payload) && !(payload instanceof Error)) for (const each of assignments) assign(payload, each);
  return { payload, sample };
}

function fromStdin(event: EventSpec, call: Pick<Call, "signal" | "deadlineMs">, required: boolean): unknown {
  if (required) return readPayload(event, call);
  return isatty(0) ? {} : readPayload({ ...event, gate: undefined }, call);
}

function fromFile(file: string): unknown {
  const reader = new PayloadReader();
  try {
    reader.push(readFileSync(file));
    return reader.value();
  } catch (error) {
    if (error instanceof HookrunError) return new HookrunError(error.code, `${file}: ${error.message}`);
    throw new HookrunError("usage", `The payload file ${file} cannot be read (${codeOf(error)}).`);
  }
}

function parseAssignment(written: string): Assignment {
  const [, field, colon, text = ""] = /^([^.=:]+(?:\.[^.=:]+)*)(:?)=(.*)$/s.exec(written) ?? [];
  if (field === undefined || field.split(".").includes("__proto__")) {
    throw new HookrunError("usage", `--set found "${written}". Write FIELD=VALUE, such as tool_input.command='ls -l'.`);
  }
  return { field, text, json: colon === ":" };
}

function toolOf(assignments: readonly Assignment[]): string | undefined {
  const textOf = (name: string) => assignments.findLast(({ field }) => field === name)?.text;
  return textOf("tool_name") ?? (textOf("tool_input.file_path") === undefined ? undefined : "Write");
}

/** After `=` a value is text, unless it is JSON of the same type as the value that it replaces. */
function assign(payload: JsonObject, { field, text, json }: Assignment): void {
  const keys = field.split(".");
  const last = keys.pop() ?? field;
  let holder = payload;
  for (const key of keys) {
    if (typeof holder[key] !== "object" || holder[key] === null) holder[key] = {};
    holder = holder[key] as JsonObject;
  }
  const parsed = tryParse(text);
  if (json && parsed === undefined) {
    throw new HookrunError("usage", `--set ${field}:= found ${text}, which is not JSON. For text, write ${field}=.`);
  }
  const fits = parsed != null && typeof parsed !== "string" && typeof parsed === typeof holder[last];
  holder[last] = json || fits ? parsed : text;
}
