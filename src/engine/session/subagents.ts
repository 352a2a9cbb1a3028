import { fingerprint } from "../../base/fingerprint.js";
import { textOf } from "../../base/json.js";
import type { Config } from "../../config/load.js";
import type { Hook } from "../../protocol/hook.js";
import type { InputPayload } from "../../protocol/payload.js";
import type { SessionRecord, Subagent } from "../../state/session-record.js";
import { number } from "../../state/shape.js";

interface StatusOptions {
  hooks: readonly Hook[];
  record: SessionRecord;
  now: number;
}

/**
 * Notes a subagent's start or status in the record. Returns a function that gives the reason why a hook is skipped for
 * this event, or undefined if it runs.
 */
export function recordSubagentEvent(
  event: string,
  input: InputPayload,
  { hooks, record, now }: StatusOptions,
): (hook: Hook) => string | undefined {
  const name = nameOf(input);
  const order = orderOf(input);
  if (name !== undefined && event === "subagent-start") record.subagents[name] = { ...order, deliveredAt: {} };
  if (name === undefined || event !== "subagent-status") return () => undefined;

  const known = (record.subagents[name] ??= { deliveredAt: {} });
  if (known.stopped) return () => "the subagent has stopped";
  if (isOlder(order, known)) return () => "a newer status has been delivered";
  const status = textOf(input.status)?.slice(0, 100);
  if (status !== known.status) known.deliveredAt = {};
  // Each layer has its own throttle.
  const throttles = new Set(hooks.map(({ settings }) => settings.statusThrottleMs));
  const due = [...throttles].filter(
    (throttle) => Math.abs(now - (known.deliveredAt[throttle] ?? -Infinity)) >= throttle,
  );
  for (const throttle of due) known.deliveredAt[throttle] = now;
  if (due.length > 0) Object.assign(known, order, { status });
  return ({ settings }) =>
    due.includes(settings.statusThrottleMs) ? undefined : "the status repeats the last one within status_throttle_ms";
}

export function noteSubagentStop(input: InputPayload, record: SessionRecord): void {
  const name = nameOf(input);
  if (name !== undefined) record.subagents[name] = { stopped: true, deliveredAt: {} };
}

function nameOf({ id, agent_id }: InputPayload): string | undefined {
  const name = textOf(id) ?? textOf(agent_id);
  return name === undefined ? undefined : fingerprint(name);
}

type Order = Pick<Subagent, "sequence" | "timestamp">;

function orderOf({ sequence, timestamp }: InputPayload): Order {
  const time = typeof timestamp === "string" ? Date.parse(timestamp) : (timestamp ?? NaN);
  return { sequence: number(sequence) ? sequence : undefined, timestamp: number(time) ? time : undefined };
}

function isOlder(given: Order, known: Order): boolean {
  if (given.sequence !== undefined && known.sequence !== undefined) return given.sequence < known.sequence;
  return given.timestamp !== undefined && known.timestamp !== undefined && given.timestamp < known.timestamp;
}

export const tracksSubagents = ({ hooks }: Config): boolean => hooks.some(({ event }) => event === "subagent-status");
