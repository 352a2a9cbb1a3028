import { isObject, tryParse } from "../base/json.js";
import type { CallLine, HookLine, Stored, TelemetryLine } from "./log.js";

/** Lines that were written together: a call with its hooks, or one later line on a background hook or on telemetry. */
export interface LoggedCall {
  /** The first line, from which to read the fields that all the lines share. */
  first: Stored;
  hooks: Stored<HookLine>[];
  call?: Stored<CallLine>;
  telemetry?: Stored<TelemetryLine>;
}

/** Groups a log's lines. One that is torn, foreign or of another version is skipped. */
export function* entriesOf(texts: Iterable<string>): Generator<LoggedCall> {
  let entry: LoggedCall | undefined;
  for (const text of texts) {
    const line = tryParse(text);
    if (!isLine(line)) continue;
    const alone = line.type === "telemetry" || (line.type === "hook" && line.background === true);
    // At a `logLevel` above info, a failed hook may be logged without a line for its call.
    if (entry && (alone || entry.first.run_id !== line.run_id)) {
      yield entry;
      entry = undefined;
    }
    entry ??= { first: line, hooks: [] };
    if (line.type === "hook") entry.hooks.push(line);
    else if (line.type === "call") entry.call = line;
    else entry.telemetry = line;
    if (alone || entry.call) {
      yield entry;
      entry = undefined;
    }
  }
  if (entry) yield entry;
}

export const linesOf = ({ hooks, call, telemetry }: LoggedCall): Stored[] =>
  [...hooks, call, telemetry].filter((line) => line !== undefined);

export const hasRun = ({ status }: HookLine): boolean => status !== "skipped" && status !== "background";

const isText = (value: unknown) => typeof value === "string";
const mayBeText = (value: unknown) => value === undefined || isText(value);

function isLine(line: unknown): line is Stored {
  if (!isObject(line) || line.v !== 1 || typeof line.time !== "number") return false;
  if (!isText(line.run_id) || !isText(line.event)) return false;
  if (!mayBeText(line.host) || !mayBeText(line.session_id) || !mayBeText(line.tool_name)) return false;
  if (line.type === "telemetry") return isText(line.error);
  if (typeof line.duration_ms !== "number" || typeof line.context_chars !== "number") return false;
  if (line.type === "call") return isText(line.decision) && Array.isArray(line.warnings) && mayBeText(line.cwd);
  return (
    line.type === "hook" && isText(line.hook) && isText(line.status) && isText(line.scope) && mayBeText(line.decision)
  );
}
