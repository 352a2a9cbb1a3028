import { fingerprint } from "../base/fingerprint.js";
import { textOf } from "../base/json.js";
import type { Hook } from "../protocol/hook.js";
import type { InputPayload } from "../protocol/payload.js";
import { nextNumber } from "./counter.js";
import type { Format, Store } from "./store.js";

/** Context on its way to the model. */
export interface ContextItem extends Pick<Hook, "id" | "key" | "scope" | "maxChars"> {
  retention: "turn" | "session";
  text: string;
  /** The layer that it comes from, and that layer's context budget. */
  layer: string;
  budget: number;
  stale?: boolean;
  late?: boolean;
}

/** What is remembered of one conversation: the main one, or a subagent's. */
export interface Thread {
  /** By hook key, the fingerprint of the `session` context that the model has. */
  sent: Record<string, string>;
  /** The keys of the `once` hooks that have run. */
  ran: string[];
  late: ContextItem[];
  stopBlocks: number;
  /** The start of the reason for the last denied stop. It is used to recognise the agent's retry prompt. */
  stopReason?: string;
  /** A session-start has just reported a compaction, which after-compact is about to report again. */
  restarted?: boolean;
}

export interface Subagent {
  status?: string;
  sequence?: number;
  timestamp?: number;
  stopped?: boolean;
  /** When `status` was last delivered to hooks, keyed by the throttle interval in milliseconds. */
  deliveredAt: Record<string, number>;
}

export interface SessionRecord {
  /** A session-start has been seen, and there were rules to send. */
  started?: boolean;
  threads: Record<string, Thread>;
  subagents: Record<string, Subagent>;
}

export const SESSIONS: Format<SessionRecord> = { area: "sessions", version: 1, required: ["threads", "subagents"] };

const MAIN = "main";
const MAX_ENTRIES = 500;

/** The memory of one session. With no `session_id`, or no working state folder, it lasts for this call alone. */
export class Session {
  /** Whether changes outlast this call. */
  isStored: boolean;
  private readonly key: string | undefined;
  private readonly threadName: string;
  private cached: SessionRecord | undefined;
  /**
   * Where a subagent's status and order are kept: in its session or, without one, under its own id. Nothing else is
   * kept there, because a later subagent may have the same id and none of the context.
   */
  readonly ofSubagent: Session;

  constructor(
    private readonly store: Store,
    event: string,
    payload: InputPayload,
  ) {
    // Sinks of subagent events often get no `session_id`, and the subagent's `session_file` identifies it as well.
    const id = textOf(payload.session_id) ?? (event.startsWith("subagent-") ? textOf(payload.session_file) : undefined);
    const agent = textOf(payload.agent_id) ?? (event.startsWith("subagent-") ? textOf(payload.id) : undefined);
    this.key = id !== undefined && id.length > 500 ? `${id.slice(0, 500)}${fingerprint(id)}` : id;
    this.threadName = agent === undefined ? MAIN : fingerprint(agent);
    this.isStored = id !== undefined;
    const subagent = id === undefined && event.startsWith("subagent-") ? (textOf(payload.id) ?? agent) : undefined;
    this.ofSubagent = subagent === undefined ? this : new Session(store, event, { session_id: `subagent ${subagent}` });
  }

  get record(): Readonly<SessionRecord> {
    return (this.cached ??= (this.key === undefined ? undefined : this.store.read(SESSIONS, this.key)) ?? blank());
  }

  /** The number of this call in its session. If the counter cannot be stored, it is always 1. */
  nextSequence(): number {
    return (this.key === undefined ? undefined : nextNumber(this.store, this.key)) ?? 1;
  }

  /** The conversation that this call belongs to. */
  get thread(): Readonly<Thread> {
    return threadOf(this.record, this.threadName);
  }

  /**
   * Changes the record in place, atomically among processes. `change` may be called more than once.
   * Most calls change nothing, and those take no lock.
   */
  update<R>(change: (thread: Thread, record: SessionRecord) => R): R {
    let result: R | undefined;
    let changed = false;
    const apply = (record: SessionRecord): SessionRecord => {
      const thread = threadOf(record, this.threadName);
      const before = JSON.stringify(record);
      result = change(thread, record);
      changed = JSON.stringify(record) !== before;
      forgetOldest(record.threads);
      forgetOldest(record.subagents);
      return (this.cached = record);
    };
    if (this.isStored) this.cached = undefined;
    apply(this.record);
    if (changed && this.isStored)
      this.isStored = this.store.update(SESSIONS, this.key ?? "", (record) => apply(record ?? blank()));
    return result as R;
  }
}

export const mainThread = (record: SessionRecord): Thread => threadOf(record, MAIN);

const blank = (): SessionRecord => ({ threads: {}, subagents: {} });

const threadOf = (record: SessionRecord, name: string): Thread =>
  (record.threads[name] ??= { sent: {}, ran: [], late: [], stopBlocks: 0 });

function forgetOldest(entries: Record<string, unknown>): void {
  const names = Object.keys(entries).filter((name) => name !== MAIN);
  for (const name of names.slice(0, -MAX_ENTRIES)) delete entries[name];
}
