import type { ChalkInstance } from "chalk";
import type { Env } from "../../base/env.js";
import type { Signal } from "../../base/signal.js";
import type { CallRequest } from "../../engine/call.js";

/** All that a call of `hookrun fire` may know of its caller. */
export interface FireInput extends Pick<CallRequest, "delegate" | "warnings"> {
  /** The words after `hookrun fire`. */
  argv: readonly string[];
  cwd: string;
  env: Env;
  /** When the caller began to wait, on the clock of `monotonicMs`. `--deadline` counts from then. */
  startedAt: number;
  /** It is read up to the end of one JSON value, and need not close. */
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  /** Gives the start of stdin, if it is no terminal and that is there already. The stream then has only the rest. */
  takeArrivedInput?: () => Buffer | undefined;
  /** Cancels the call and ends its hooks. */
  signal?: Signal;
  /** Without it, the output is taken to go to pipes: no colour, no wrapping and no progress. */
  terminal?: Terminal;
}

/** Where the caller's output goes, as far as the views for a person need to know. */
export interface Terminal {
  /** The width of a stream that is a terminal, or undefined for one that is not. */
  columnsOf(stream: "stdout" | "stderr"): number | undefined;
  /** The colours for stderr. */
  style(): Promise<ChalkInstance>;
  /** Writes to stderr while the call is still running. */
  showProgress(text: string): void;
}
