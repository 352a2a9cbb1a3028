import type { Env } from "../base/env.js";

/** One call of `hookrun fire`, as a server hands it to a worker. */
export interface Job {
  /** The words after `hookrun fire`. */
  argv: string[];
  cwd: string;
  env: Env;
  /** All of the call's stdin. */
  input: Uint8Array;
  /** When the call arrived, on the clock of `monotonicMs`. */
  startedAt: number;
}

/** What `serve --stdio` gives each request that does not say otherwise. */
export interface Origin extends Pick<Job, "cwd" | "env" | "startedAt"> {
  /** The flags of `fire` that hold for every request. */
  flags: string[];
}
