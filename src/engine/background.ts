import { launcherPath } from "../protocol/build.js";
import { codeOf, messageOf } from "../protocol/errors.js";
import type { Env, Hook } from "../protocol/hook.js";
import type { Outcome } from "../protocol/outcome.js";
import type { Payload } from "../protocol/payload.js";
import type { Store } from "../state/store.js";
import type { Measured } from "./telemetry/measured.js";

/** Hooks that get the same payload. */
export interface Batch {
  kind: "hooks";
  hooks: Hook[];
  payload: Payload;
}

/** Work that no agent waits for. */
export type Task = Batch | { kind: "prune" } | { kind: "telemetry"; measured: Measured };

/** What a supervisor reads on stdin. It is always the same build as its caller, so this is no stored format. */
export interface Job {
  runId: string;
  stateFolder: string;
  tasks: Task[];
  /** The hooks of the `hook-timeout` event. */
  onTimeout: Hook[];
}

/** How long the caller waits for a supervisor to read a job that is too large for the pipe. */
const HAND_OVER_MS = 5000;

/** The background work of one call. What is added in one turn of the event loop shares a detached supervisor. */
export class Background {
  onTimeout: Hook[] = [];
  private tasks: Task[] = [];
  private readonly handOvers: Promise<string | undefined>[] = [];

  constructor(
    private readonly env: Env,
    private readonly store: Store,
    private readonly runId: string,
  ) {}

  add(task: Task): void {
    if (this.tasks.push(task) === 1) this.handOvers.push(new Promise(setImmediate).then(() => this.launch()));
  }

  readonly detach = (hook: Hook, payload: Payload): Outcome => {
    const batch = this.tasks.find((task): task is Batch => task.kind === "hooks" && task.payload === payload);
    if (batch) batch.hooks.push(hook);
    else this.add({ kind: "hooks", hooks: [hook], payload });
    return { hook, answer: {}, status: "background" };
  };

  announceTimeouts(outcomes: readonly Outcome[], payload: Payload): void {
    for (const batch of timeoutBatches(outcomes, payload, this.onTimeout)) this.add(batch);
  }

  /** Waits until each supervisor has its job. Returns why one could not be started, if so. */
  async handedOver(): Promise<string | undefined> {
    return (await Promise.all(this.handOvers)).find(Boolean);
  }

  private async launch(): Promise<string | undefined> {
    const job: Job = {
      runId: this.runId,
      stateFolder: this.store.folder,
      tasks: this.tasks,
      onTimeout: this.onTimeout,
    };
    this.tasks = [];
    try {
      const { spawn } = await import("node:child_process");
      // Its own session and none of the caller's pipes: the agent neither waits for it nor kills it.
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

/** One `hook-timeout` event for each hook that timed out, but for that event's own hooks. */
export function timeoutBatches(outcomes: readonly Outcome[], payload: Payload, hooks: Hook[]): Batch[] {
  if (hooks.length === 0 || payload.event === "hook-timeout") return [];
  const { version, session_id, agent_id, sequence, timestamp, cwd, host, context } = payload;
  const common = {
    version,
    event: "hook-timeout",
    hook_event_name: "hook-timeout",
    session_id,
    agent_id,
    sequence,
    timestamp,
    cwd,
    host,
    context,
  };
  return outcomes
    .filter(({ failure }) => failure?.code === "timeout")
    .map(({ hook, durationMs = 0 }) => {
      const about = { id: hook.id, event: hook.event, scope: hook.scope, timeout_ms: hook.timeoutMs };
      return { kind: "hooks", hooks, payload: { ...common, hook: about, elapsed_ms: Math.round(durationMs) } };
    });
}
