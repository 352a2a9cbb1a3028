// What a server's main thread and its workers say to each other. A worker runs the engine, which may block its thread.
// The main thread starts every process and holds every connection, so that it can end them whatever a worker does.
import type { Env } from "../base/env.js";
import type { SupervisorJob } from "../engine/background/job.js";
import type { Hook, Module } from "../protocol/hook.js";
import type { Reply } from "../protocol/reply.js";
import type { Job, Origin } from "./job.js";
import type { ReadLine } from "./request-line.js";

/** Work for a worker, and what each kind results in. */
export interface Tasks {
  fire: { given: Job; result: Required<Reply> };
  readLine: { given: { line: Uint8Array; origin: Origin }; result: ReadLine };
}

export type Task = { [Kind in keyof Tasks]: { kind: Kind; given: Tasks[Kind]["given"] } }[keyof Tasks];

/** Work that a worker hands to the main thread. */
export type Errand =
  | { kind: "attempt"; hook: Hook; input: Uint8Array; env: Env; endsAt: number }
  | { kind: "listHandlers"; module: Module; cwd: string; env: Env }
  | { kind: "supervisor"; job: SupervisorJob; env: Env };

export type ToWorker =
  | { type: "task"; id: number; task: Task }
  | { type: "cancel"; id: number }
  | { type: "errandDone"; id: number; result?: unknown; error?: string }
  /** The worker answers `free` as soon as its thread is. */
  | { type: "ping" };

export type FromWorker =
  | { type: "free" }
  | { type: "done"; id: number; result: unknown }
  | { type: "errand"; id: number; task: number; errand: Errand }
  | { type: "cancelErrand"; id: number };
