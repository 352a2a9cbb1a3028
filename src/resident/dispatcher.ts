import { monotonicMs } from "../base/duration.js";
import { AbortTrigger } from "../base/signal.js";
import { restockPipes } from "../handlers/process/pipes.js";
import { WarmPool } from "../handlers/warm-pool.js";
import { MIB } from "../protocol/limits.js";
import type { Reply } from "../protocol/reply.js";
import type { ServerStatus } from "./control.js";
import { runErrand } from "./errands.js";
import type { Job, Origin } from "./job.js";
import type { Task, Tasks } from "./messages.js";
import { Reaper } from "./reaper.js";
import type { ReadLine } from "./request-line.js";
import { WorkerPool } from "./worker-pool.js";

export interface Running {
  /** It rejects only if the call's worker has died. */
  reply: Promise<Required<Reply>>;
  cancel(): void;
}

interface CallOptions {
  /** For the processes that the call starts. Defaults to the server's own. */
  umask?: number;
  /** Called once, just before the call first starts a process or sends a request. */
  onFirstHook?: () => void;
}

/** By then the last caller has got its reply and exited. */
const QUIET_MS = 5;
const LARGE_INPUT_BYTES = 4 * MIB;

/** Runs the calls of a server, whichever way they have arrived. */
export class Dispatcher {
  private readonly workers = new WorkerPool();
  private readonly warm = new WarmPool();
  private readonly reaper = new Reaper();
  private readonly running = new Set<Promise<unknown>>();
  private readonly afterCalls = setTimeout(restockPipes, QUIET_MS).unref();
  private calls = 0;
  private lastBusyAt = monotonicMs();

  run(job: Job, options: CallOptions = {}): Running {
    this.calls++;
    const signal = new AbortTrigger();
    const reply = this.assign<"fire">({ kind: "fire", given: job }, signal, options).finally(() => {
      if (job.input.length > LARGE_INPUT_BYTES) this.workers.shrink();
    });
    return { reply, cancel: () => signal.abort() };
  }

  /** Parses a line that is too long to be parsed on the main thread. */
  readLine(line: Uint8Array, origin: Origin): Promise<ReadLine> {
    return this.assign<"readLine">({ kind: "readLine", given: { line, origin } }, new AbortTrigger(), {});
  }

  counts(): Pick<ServerStatus, "calls" | "running_calls" | "workers" | "warm"> {
    return { calls: this.calls, running_calls: this.running.size, workers: this.workers.size, warm: this.warm.size };
  }

  idleMs(): number {
    return this.running.size > 0 ? 0 : monotonicMs() - this.lastBusyAt;
  }

  async drained(): Promise<void> {
    while (this.running.size > 0) await Promise.allSettled(this.running);
  }

  /** Ends what is kept warm. Whatever still runs is ended by the reaper, once this process has exited. */
  close(): Promise<void> {
    return this.warm.close();
  }

  private assign<Kind extends Task["kind"]>(
    task: Task & { kind: Kind },
    signal: AbortTrigger,
    { umask, onFirstHook }: CallOptions,
  ): Promise<Tasks[Kind]["result"]> {
    const resident = { spawn: this.reaper.spawnerFor(umask), warm: this.warm, umask };
    const result = new Promise<Tasks[Kind]["result"]>((resolve, reject) =>
      this.workers.assign({
        task,
        signal,
        resolve,
        reject,
        runErrand(errand, signal) {
          onFirstHook?.();
          onFirstHook = undefined;
          return runErrand(errand, signal, resident);
        },
      }),
    );
    this.running.add(result);
    return result.finally(() => {
      this.running.delete(result);
      this.lastBusyAt = monotonicMs();
      this.afterCalls.refresh();
    });
  }
}
