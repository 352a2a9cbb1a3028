import type { Env } from "../../base/env.js";
import type { Hook } from "../../protocol/hook.js";
import type { Payload } from "../../protocol/payload.js";
import type { Store } from "../../state/store.js";
import type { Delegate } from "../delegate.js";
import type { BackgroundTask, Batch, SupervisorJob } from "./job.js";

/** The background work of one call. What is added in one turn of the event loop shares a detached supervisor. */
export class BackgroundQueue {
  private tasks: BackgroundTask[] = [];
  private readonly handOvers: Promise<string | undefined>[] = [];

  constructor(
    private readonly env: Env,
    private readonly store: Store,
    private readonly runId: string,
    private readonly delegate?: Delegate,
  ) {}

  add(task: BackgroundTask): void {
    if (this.tasks.push(task) === 1) this.handOvers.push(new Promise(setImmediate).then(() => this.launch()));
  }

  addHook(hook: Hook, payload: Payload, timeoutHooks: Hook[]): void {
    const batch = this.tasks.find((task): task is Batch => task.kind === "hooks" && task.payload === payload);
    if (batch) batch.hooks.push(hook);
    else this.add({ kind: "hooks", hooks: [hook], payload, timeoutHooks });
  }

  /** Waits until each supervisor has its job. Returns why one could not be started, if so. */
  async handedOver(): Promise<string | undefined> {
    return (await Promise.all(this.handOvers)).find(Boolean);
  }

  private async launch(): Promise<string | undefined> {
    const job: SupervisorJob = {
      runId: this.runId,
      stateFolder: this.store.folder,
      tasks: this.tasks,
    };
    this.tasks = [];
    return (this.delegate ?? (await import("./launch.js"))).launchSupervisor(job, this.env);
  }
}
