import { WorkerThread, type Assignment } from "./worker-thread.js";

/** Up to this many calls at once have a thread each. Each thread takes about 20 MB. */
const OWN_THREADS = 2;
/** Further threads are started only while all the others are blocked. */
const MAX_THREADS = 16;
const BLOCKED_MS = 100;
const SPARE_IDLE_MS = 20_000;

/**
 * Gives each task an idle worker if it can, because a slow pattern or a held lock blocks a whole thread. Otherwise the
 * task shares a worker that has just shown that it is only waiting.
 */
export class WorkerPool {
  private workers: WorkerThread[] = [];
  private readonly queue: Assignment[] = [];
  private readonly retirements = new Map<WorkerThread, NodeJS.Timeout>();
  private blockedTimer: NodeJS.Timeout | undefined;

  constructor() {
    this.add();
  }

  get size(): number {
    return this.workers.length;
  }

  assign(assignment: Assignment): void {
    this.queue.push(assignment);
    const idle = this.workers.find(({ isIdle }) => isIdle);
    if (idle) this.onFree(idle);
    else this.findRoom();
  }

  /** Ends the idle workers, which gives back what a large payload has made them take. */
  shrink(): void {
    for (const worker of this.workers.filter(({ isIdle }) => isIdle)) this.retire(worker);
  }

  private findRoom(): void {
    const starting = this.workers.filter(({ hasStarted }) => !hasStarted).length;
    if (this.queue.length <= starting) return;
    if (this.size < OWN_THREADS) return (this.add(), this.findRoom());
    for (const worker of this.workers) worker.ping();
    this.blockedTimer ??= setTimeout(() => {
      this.blockedTimer = undefined;
      const areAllBlocked = this.workers.every(({ hasStarted, isResponsive }) => hasStarted && !isResponsive);
      if (this.queue.length > 0 && areAllBlocked && this.size < MAX_THREADS) this.add();
      this.findRoom();
    }, BLOCKED_MS);
  }

  private onFree(worker: WorkerThread): void {
    clearTimeout(this.retirements.get(worker));
    clearTimeout(this.blockedTimer);
    this.blockedTimer = undefined;
    const next = this.workers.includes(worker) ? this.queue.shift() : undefined;
    if (next) worker.assign(next);
    else if (worker !== this.workers[0])
      this.retirements.set(worker, setTimeout(() => worker.isIdle && this.retire(worker), SPARE_IDLE_MS).unref());
    this.findRoom();
  }

  private add(): void {
    this.workers.push(
      new WorkerThread({
        onFree: (worker) => this.onFree(worker),
        onExit: (worker, cause) => {
          this.forget(worker);
          // If no worker can start, as when hookrun has been removed, the tasks fail and do not wait for ever.
          if (!worker.hasStarted) this.queue.shift()?.reject(cause);
          this.findRoom();
        },
      }),
    );
  }

  private retire(worker: WorkerThread): void {
    this.forget(worker);
    void worker.end();
  }

  private forget(worker: WorkerThread): void {
    this.workers = this.workers.filter((other) => other !== worker);
    clearTimeout(this.retirements.get(worker));
    this.retirements.delete(worker);
  }
}
