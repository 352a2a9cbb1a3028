import { monotonicMs } from "../base/duration.js";
import type { Signal } from "../base/signal.js";

/** A process or a connection that can serve one call after another. */
export interface Keepable {
  /** False once it has died, or the other side has closed it. */
  readonly isUsable: boolean;
  /** It never rejects. */
  end(): Promise<void>;
}

export interface Wanted {
  /** Each kind has its own bound, so that cheap connections do not push out processes. */
  kind: "process" | "connection";
  /** What it is and where it runs. Those with different keys are kept side by side. */
  key: string;
  /** What it was made from. Another version replaces it. */
  version: string;
  /** Calls at the same time use the same one. Otherwise each has one to itself. */
  isShared: boolean;
}

/** A call's hold on something warm. The call ends it once, with `release` or `discard`. */
export interface Lease<T> {
  readonly value: T;
  /** It was not made for this call, so it may have gone stale. */
  readonly wasKept: boolean;
  /** Leaves it for later calls. `version` is given if the call itself has changed what that is made from. */
  release(version?: string): void;
  /** No later call gets it. It is ended now, or when the calls that share it are done. */
  discard(): Promise<void>;
}

interface Entry extends Wanted {
  value: Keepable;
  users: number;
  madeAt: number;
  isRetired: boolean;
  ended?: Promise<void>;
  idleTimer: NodeJS.Timeout;
}

const MAX_IDLE_OF_A_KIND = 16;
const MAX_IDLE_OF_A_KEY = 4;
const IDLE_MS = 5 * 60_000;
/** Making one takes about this long, so a call first waits for one that is busy, and a burst adds one at this pace. */
const PACE_MS = 50;
const MAX_WAIT_MS = 500;

/** What a server keeps between calls. */
export class WarmPool {
  /** The one that was released longest ago comes first. */
  private readonly entries = new Set<Entry>();
  private readonly waiting = new Set<() => void>();

  constructor(private readonly idleMs = IDLE_MS) {}

  get size(): number {
    return [...this.entries].filter(({ isRetired, value }) => !isRetired && value.isUsable).length;
  }

  /** Lends what is kept, or else what `make` returns. It rejects if the signal fires first. */
  async take<T extends Keepable>(
    wanted: Wanted,
    { signal, timeLeftMs }: { signal: Signal; timeLeftMs: () => number },
    make: () => T,
  ): Promise<Lease<T>> {
    const askedAt = monotonicMs();
    // The wait is bounded, because the call that holds the busy one may be waiting for this call.
    const latest = askedAt + Math.min(MAX_WAIT_MS, timeLeftMs() / 4);
    while (!signal.aborted) {
      const same = [...this.entries].filter(({ key }) => key === wanted.key);
      for (const entry of same) if (entry.version !== wanted.version || !entry.value.isUsable) void this.retire(entry);
      const current = same.filter(({ isRetired }) => !isRetired);
      const free = current.findLast(({ users }) => wanted.isShared || users === 0);
      if (free) return this.lend(free, true);
      const paced = current.length > 0 ? Math.max(askedAt, ...current.map(({ madeAt }) => madeAt)) + PACE_MS : 0;
      // A process that is being replaced may hold a port or a lock that its successor needs.
      const isReplacing = wanted.kind === "process" && current.length === 0 && same.some(({ users }) => users === 0);
      const waitMs = (isReplacing ? latest : Math.min(latest, paced)) - monotonicMs();
      if (waitMs <= 0) return this.lend(this.add(wanted, make()), false);
      await this.nextChange(waitMs, signal);
    }
    throw new Error("aborted");
  }

  async close(): Promise<void> {
    await Promise.all([...this.entries].map((entry) => this.end(entry)));
  }

  private add(wanted: Wanted, value: Keepable): Entry {
    const idleTimer = setTimeout(() => entry.users === 0 && void this.retire(entry), this.idleMs).unref();
    const entry: Entry = { ...wanted, value, users: 0, madeAt: monotonicMs(), isRetired: false, idleTimer };
    this.entries.add(entry);
    return entry;
  }

  private lend<T>(entry: Entry, wasKept: boolean): Lease<T> {
    entry.users++;
    return {
      value: entry.value as T,
      wasKept,
      release: (version = entry.version) => {
        entry.users--;
        entry.version = version;
        if (entry.isRetired || !entry.value.isUsable) void this.retire(entry);
        else this.keep(entry);
        this.wake();
      },
      discard: async () => {
        entry.users--;
        await this.retire(entry);
      },
    };
  }

  private keep(entry: Entry): void {
    entry.idleTimer.refresh();
    this.entries.delete(entry);
    this.entries.add(entry);
    const idle = () => [...this.entries].filter((each) => each.kind === entry.kind && !each.isRetired && !each.users);
    const ofItsKey = idle().filter(({ key }) => key === entry.key);
    for (const spare of ofItsKey.slice(0, -MAX_IDLE_OF_A_KEY)) void this.retire(spare);
    for (const spare of idle().slice(0, -MAX_IDLE_OF_A_KIND)) void this.retire(spare);
  }

  private retire(entry: Entry): Promise<void> | undefined {
    entry.isRetired = true;
    return entry.users === 0 ? this.end(entry) : undefined;
  }

  private end(entry: Entry): Promise<void> {
    entry.isRetired = true;
    clearTimeout(entry.idleTimer);
    return (entry.ended ??= entry.value.end().then(() => {
      this.entries.delete(entry);
      this.wake();
    }));
  }

  private nextChange(withinMs: number, signal: Signal): Promise<void> {
    return new Promise((resolve) => {
      const resume = () => {
        clearTimeout(timer);
        this.waiting.delete(resume);
        signal.removeEventListener("abort", resume);
        resolve();
      };
      const timer = setTimeout(resume, withinMs);
      this.waiting.add(resume);
      signal.addEventListener("abort", resume);
    });
  }

  private wake(): void {
    for (const resume of this.waiting) resume();
  }
}
