import type { ChildProcess } from "node:child_process";
import type { Env } from "../../base/env.js";
import type { Signal } from "../../base/signal.js";
import { Tail } from "../../base/tail.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Output } from "../../protocol/output.js";
import { endGroup } from "./group.js";

export type Launch = (
  program: string,
  args: string[],
  options: { cwd: string; env: Env; detached: boolean },
) => ChildProcess;

interface ProcessOptions {
  program: string;
  args: string[];
  cwd: string;
  env: Env;
  input: Buffer;
  /**
   * If true, all of stdout is kept, up to the size limit of an answer. If false, it may be any size and only its end is
   * kept, in `tail`.
   */
  keepStdout: boolean;
  signal: Signal;
}

export type EndedProcess = Output & { error?: unknown; overflowed?: boolean };

const TAIL_BYTES = 32 * 1024;
/** How long to keep reading after the exit, when something that the hook left behind still holds its pipes. */
const DRAIN_MS = 20;

/** Runs a process in a group of its own until it exits. If the signal fires first, the whole group is ended. */
export async function runProcess(launch: Launch, options: ProcessOptions): Promise<EndedProcess> {
  const [stdout, stderr, both] = [
    new Tail(options.keepStdout ? Infinity : 0),
    new Tail(TAIL_BYTES),
    new Tail(TAIL_BYTES),
  ];
  let child: ChildProcess | undefined;
  let exit: Output["exit"] | undefined;
  let overflowed = false;
  let error: unknown;
  try {
    await new Promise<void>((finish, fail) => {
      if (options.signal.aborted) return finish();
      child = launch(options.program, options.args, {
        cwd: options.cwd,
        env: options.env,
        detached: process.platform !== "win32",
      });
      child.on("error", fail).on("close", () => finish());
      child.on("exit", (code, signal) => {
        exit = code ?? signal ?? "a signal";
        // One more turn of the event loop reads what is still in the pipes, even if the timer fired late.
        setTimeout(() => setImmediate(finish), DRAIN_MS).unref();
      });
      options.signal.addEventListener("abort", () => finish());
      child.stdout?.on("data", (chunk: Buffer) => {
        both.add(chunk);
        stdout.add(chunk);
        overflowed = options.keepStdout && stdout.bytes > LIMITS.answerBytes;
        if (overflowed) finish();
      });
      child.stderr?.on("data", (chunk: Buffer) => (both.add(chunk), stderr.add(chunk)));
      // A hook need not read its input.
      child.stdin?.on("error", () => {}).end(options.input);
    });
  } catch (thrown) {
    error = thrown;
  }
  for (const stream of [child?.stdin, child?.stdout, child?.stderr]) stream?.destroy();
  if (child?.pid !== undefined && (exit === undefined || overflowed)) await endGroup(child.pid);
  return {
    stdout: overflowed ? "" : stdout.text(),
    stderr: stderr.text(),
    tail: both.text(),
    exit: exit ?? "SIGTERM",
    error,
    overflowed,
  };
}
