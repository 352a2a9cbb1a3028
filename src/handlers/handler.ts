import type { ChildProcess, SpawnOptions } from "node:child_process";
import type { Env } from "../base/env.js";
import type { Signal } from "../base/signal.js";
import type { Action, Hook } from "../protocol/hook.js";
import type { AttemptResult } from "../protocol/outcome.js";
import type { Payload } from "../protocol/payload.js";
import type { Reading } from "../shell/reading.js";
import type { WarmPool } from "./warm-pool.js";

export type Spawn = (program: string, args: string[], options: SpawnOptions) => ChildProcess;

/** What a server lends to the handlers that it runs. */
export interface Resident {
  /** Starts a process with the caller's umask, and sees that its group does not outlive the server. */
  readonly spawn: Spawn;
  readonly umask?: number;
  readonly warm: WarmPool;
}

/** One attempt at a hook that runs outside hookrun: a command, a request, an MCP tool or a module. */
export interface OutsideAttempt {
  readonly hook: Hook;
  readonly payload: Payload;
  /** The payload as a line of JSON, shared by the hooks that get the same one. */
  readonly input: () => Buffer;
  /** The caller's environment with the hook's variables added. */
  readonly env: Env;
  /** Fires on timeout and cancellation. The handler then ends all that it started and returns, within 200 ms. */
  readonly signal: Signal;
  /** The time until the signal fires for a timeout. */
  readonly timeLeftMs: () => number;
  /** No agent is waiting for this hook. */
  readonly inBackground: boolean;
  readonly resident?: Resident;
}

/** One attempt at any hook. */
export interface Attempt extends OutsideAttempt {
  /** Judges what the tool call does, within the hook's timeout. It rejects if the command is past a limit. */
  readonly judge: <T>(work: (reading: Reading) => T) => Promise<T>;
  /** Runs work of this process under the hook's timeout, which no timer could enforce on it. */
  readonly withTimeLimit: <T>(work: () => T) => T;
}

/**
 * A way to run a hook. The engine deals with timeouts, retries, fallbacks, trust and logs. An exception from the
 * handler counts as a crash of the hook.
 */
export type Handler<Kind extends Action["kind"]> = (
  action: Extract<Action, { kind: Kind }>,
  attempt: Kind extends "guard" ? Attempt : OutsideAttempt,
) => Promise<AttemptResult>;
