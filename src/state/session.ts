import { fingerprint } from "../base/fingerprint.js";
import { textOf } from "../base/json.js";
import { MIB } from "../protocol/limits.js";
import type { InputPayload } from "../protocol/payload.js";
import { nextNumber } from "./counter.js";
import { keepWithinLimits, MAIN, SESSIONS, type SessionRecord, type Thread } from "./session-record.js";
import type { Store } from "./store.js";

/** A record this large was most likely left by the first release, whose limits were far wider. */
const OVERSIZED_BYTES = 8 * MIB;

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
    return (this.cached ??= (this.key === undefined ? undefined : this.load(this.key)) ?? blank());
  }

  /** An oversized record is read under its lock, so that of several calls only the first has to parse it. */
  private load(key: string): SessionRecord | undefined {
    const { store } = this;
    const size = store.sizeOf(SESSIONS, key);
    if (size === undefined) return undefined;
    let record = size > OVERSIZED_BYTES ? undefined : store.read(SESSIONS, key);
    if (size <= OVERSIZED_BYTES && !(record && keepWithinLimits(record))) return record;
    store.update(SESSIONS, key, (stored = blank()) => (keepWithinLimits(stored), (record = stored)));
    // A record that cannot be written is still read, unless another call is at work on it.
    return record ?? (store.isLocked(SESSIONS, key) ? undefined : store.read(SESSIONS, key));
  }

  /** How many texts of late context were lost since this was last asked. It is 0 if this call has not read the record. */
  takeLostTexts(): number {
    if (!this.cached?.lostTexts) return 0;
    return this.update((_, record) => {
      const { lostTexts = 0 } = record;
      delete record.lostTexts;
      return lostTexts;
    });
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
      const before = changed ? undefined : JSON.stringify(record);
      result = change(thread, record);
      changed ||= JSON.stringify(record) !== before;
      keepWithinLimits(record);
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
