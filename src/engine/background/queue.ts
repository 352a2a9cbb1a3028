import type { Env } from "../../base/env.js";
import { codeOf, messageOf } from "../../base/errors.js";
import { launcherPath } from "../../base/package.js";
import type { Hook } from "../../protocol/hook.js";
import type { Payload } from "../../protocol/payload.js";
import type { Store } from "../../state/store.js";
import type { Measurements } from "../telemetry/measurements.js";

/** Hooks that get the same payload. */
export interface Batch {
  kind: "hooks";
  hooks: Hook[];
  payload: Payload;
  /** The hooks of the `hook-timeout` event, which run if one of `hooks` times out. */
  timeoutHooks: Hook[];
}

/** Work that no agent waits for. */
export type BackgroundTask = Batch | { kind: "prune" } | { kind: "telemetry"; measurements: Measurements };

/** What a supervisor reads on stdin. Both processes are the same build, so the format needs no version. */
export interface SupervisorJob {
  runId: string;
  stateFolder: string;
  tasks: BackgroundTask[];
}

/** How long the caller waits for a supervisor to read a job that is too large for the pipe. */
const HAND_OVER_MS = 5000;

/** The background work of one call. What is added in one turn of the event loop shares a detached supervisor. */
export class BackgroundQueue {
  private tasks: BackgroundTask[] = [];
  private readonly handOvers: Promise<string | undefined>[] = [];

  constructor(
    private readonly env: Env,
    private readonly store: Store,
    private readonly runId: string,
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
    try {
      const { spawn } = await import("node:child_process");
      // It gets its own session and none of the caller's pipes, so that the agent neither waits for it nor kills it.
      const supervisor = spawn(process.execPath, [launcherPath(), "supervise"], {
        env: this.env,
        cwd: "/",
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
        windowsHide: true,
      });
      supervisor.unref();
      await new Promise<void>((handedOver, failed) => {
        setTimeout(() => failed(new Error("it did not read its job")), HAND_OVER_MS).unref();
        supervisor.on("error", failed).stdin.on("error", failed).end(JSON.stringify(job), handedOver);
      }).finally(() => supervisor.stdin.destroy());
      return undefined;
    } catch (error) {
      return codeOf(error) ?? messageOf(error);
    }
  }
}
