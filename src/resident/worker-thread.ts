import { Worker } from "node:worker_threads";
import { messageOf } from "../base/errors.js";
import { launcherPath } from "../base/package.js";
import { AbortTrigger, type Signal } from "../base/signal.js";
import type { Errand, FromWorker, Task, ToWorker } from "./messages.js";

/** A task, and the ties to whoever waits for it. */
export interface Assignment {
  task: Task;
  signal: Signal;
  runErrand(errand: Errand, signal: Signal): Promise<unknown>;
  resolve(result: unknown): void;
  /** The worker has died. */
  reject(error: Error): void;
}

/** A worker that is still on a task this long after its cancellation is stuck, as in a read from a dead mount. */
const STUCK_MS = 15_000;

/** By default V8 lets each busy thread keep tens of megabytes of garbage. A low ceiling makes it collect sooner. */
const HEAP = { maxYoungGenerationSizeMb: 3, maxOldGenerationSizeMb: 1024 };

/** The main thread's side of one worker. */
export class WorkerThread {
  /** It has started, and has answered every ping. */
  isResponsive = false;
  hasStarted = false;
  private readonly assignments = new Map<number, Assignment>();
  private readonly errands = new Map<number, AbortTrigger>();
  private readonly thread: Worker;
  private lastTask = 0;

  constructor(listener: { onFree(worker: WorkerThread): void; onExit(worker: WorkerThread, cause: Error): void }) {
    this.thread = new Worker(launcherPath(), { argv: ["resident", "work"], execArgv: [], resourceLimits: HEAP });
    let cause = new Error("its worker was ended");
    this.thread.on("error", (error) => (cause = new Error(messageOf(error))));
    this.thread.on("exit", () => {
      for (const errand of this.errands.values()) errand.abort();
      listener.onExit(this, cause);
      for (const assignment of this.assignments.values()) assignment.reject(cause);
    });
    this.thread.on("message", (message: FromWorker) => {
      if (message.type === "errand") return this.runErrand(message);
      if (message.type === "cancelErrand") return this.errands.get(message.id)?.abort();
      if (message.type === "free") this.isResponsive = this.hasStarted = true;
      else {
        this.assignments.get(message.id)?.resolve(message.result);
        this.assignments.delete(message.id);
      }
      if (message.type === "free" || this.isIdle) listener.onFree(this);
    });
  }

  get isIdle(): boolean {
    return this.hasStarted && this.assignments.size === 0;
  }

  assign(assignment: Assignment): void {
    const id = ++this.lastTask;
    this.assignments.set(id, assignment);
    this.send({ type: "task", id, task: assignment.task });
    const cancel = () => {
      this.send({ type: "cancel", id });
      setTimeout(() => this.assignments.has(id) && void this.end(), STUCK_MS).unref();
    };
    if (assignment.signal.aborted) cancel();
    else assignment.signal.addEventListener("abort", cancel);
  }

  ping(): void {
    if (!this.isResponsive) return;
    this.isResponsive = false;
    this.send({ type: "ping" });
  }

  end(): Promise<unknown> {
    return this.thread.terminate();
  }

  private runErrand({ id, task, errand }: FromWorker & { type: "errand" }): void {
    const signal = new AbortTrigger();
    this.errands.set(id, signal);
    const done =
      this.assignments.get(task)?.runErrand(errand, signal) ?? Promise.reject(new Error("The call is over."));
    void done
      .then((result) => this.send({ type: "errandDone", id, result }))
      .catch((error: unknown) => this.send({ type: "errandDone", id, error: messageOf(error) }))
      .finally(() => this.errands.delete(id));
  }

  private send(message: ToWorker): void {
    this.thread.postMessage(message);
  }
}
