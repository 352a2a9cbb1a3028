import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { codeOf } from "../../base/errors.js";
import { randomId } from "../../base/fingerprint.js";
import { isObject, sameJson, tryParse, type JsonObject } from "../../base/json.js";
import { HookrunError } from "../../protocol/errors.js";
import type { EventSpec } from "../../protocol/events.js";
import { PayloadReader } from "../../protocol/payload-reader.js";
import { samplePayload } from "../samples.js";
import type { FireInput } from "./input.js";
import type { FireOptions } from "./options.js";
import { parseInTime, readStdin, type PayloadRequest } from "./stdin.js";

export interface PayloadOrSample {
  payload: unknown;
  isSample: boolean;
}

/** One `--set`. `json` is true for the form `field:=value`. */
interface Assignment {
  field: string;
  text: string;
  json: boolean;
}

/**
 * The payload from `--payload`, else stdin, else a sample; then changed by `--set`. As on stdin, an Error stands for
 * one that cannot be read. A mistake in a flag is thrown.
 */
export async function payloadFromOptions(
  event: EventSpec,
  options: FireOptions,
  input: FireInput,
): Promise<PayloadOrSample> {
  const assignments = (options.set ?? []).map(parseAssignment);
  const given =
    options.payload === undefined || options.payload === "-"
      ? await fromStdin(event, options, input)
      : await fromFile(options.payload, { event, options, input });
  const isSample = options.payload === undefined && sameJson(given, {});
  // Each sample is a session of its own, or `once` hooks and the cap on stops would make two tries differ.
  const payload = isSample
    ? { session_id: `sample-${randomId()}`, ...samplePayload(event.name, input.cwd, toolOf(assignments)) }
    : given;
  if (isObject(payload) && !(payload instanceof Error)) for (const each of assignments) assign(payload, each);
  return { payload, isSample };
}

/** Unless `--payload -` asks for stdin, a terminal or an empty stream there gives an empty payload. */
function fromStdin(event: EventSpec, options: FireOptions, input: FireInput): unknown {
  if (options.payload === "-") return readStdin(event, options, input);
  return input.stdin.isTTY ? {} : readStdin({ ...event, gatesTool: undefined }, options, input);
}

async function fromFile(file: string, request: PayloadRequest): Promise<unknown> {
  const reader = new PayloadReader();
  try {
    reader.push(readFileSync(resolve(request.input.cwd, file)));
  } catch (error) {
    throw new HookrunError("usage", `The payload file ${file} cannot be read (${codeOf(error)}).`);
  }
  const value = await parseInTime(reader, request);
  return value instanceof HookrunError
    ? reader.refusal({ code: value.code, message: `${file}: ${value.message}` })
    : value;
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
