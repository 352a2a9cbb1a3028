import type { Env } from "../base/env.js";
import type { Signal } from "../base/signal.js";
import type { Action, Hook } from "../protocol/hook.js";
import type { AttemptResult } from "../protocol/outcome.js";
import type { Payload } from "../protocol/payload.js";
import type { Reading } from "../shell/reading.js";

/** One attempt at one hook. */
export interface Attempt {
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
  /** Judges what the tool call does, within the hook's timeout. It rejects if the command is past a limit. */
  readonly judge: <T>(work: (reading: Reading) => T) => Promise<T>;
  /** Runs work of this process under the hook's timeout, which no timer could enforce on it. */
  readonly withTimeLimit: <T>(work: () => T) => T;
  /** No agent is waiting for this hook. */
  readonly inBackground: boolean;
}

/**
 * A way to run a hook. The engine deals with timeouts, retries, fallbacks, trust and logs. An exception from the
 * handler counts as a crash of the hook.
 */
export type Handler<Kind extends Action["kind"]> = (
  action: Extract<Action, { kind: Kind }>,
  attempt: Attempt,
) => Promise<AttemptResult>;
