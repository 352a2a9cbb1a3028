import { closeSync } from "node:fs";
import type { Signal } from "../../base/signal.js";
import { Tail } from "../../base/tail.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Output } from "../../protocol/output.js";
import { endGroup } from "./group.js";
import { takePipes } from "./pipes.js";
import { startProcess, type Launch, type Started, type StartOptions } from "./start.js";

interface ProcessOptions extends StartOptions {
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
  const pipes = await takePipes();
  let started: Started | undefined;
  let exit: Output["exit"] | undefined;
  let overflowed = false;
  let error: unknown;
  try {
    await new Promise<void>((finish, fail) => {
      if (options.signal.aborted) {
        for (const fd of pipes ?? []) closeSync(fd);
        return finish();
      }
      started = startProcess(launch, options, pipes);
      // The process is done when it has exited and both of its outputs have ended.
      let pending = 3;
      const countDown = () => --pending === 0 && finish();
      for (const stream of [started.stdout, started.stderr]) stream?.on("end", countDown).on("error", fail);
      started.child.on("error", fail).on("exit", (code, signal) => {
        exit = code ?? signal ?? "a signal";
        countDown();
        // One more turn of the event loop reads what is still in the pipes, even if the timer fired late.
        setTimeout(() => setImmediate(finish), DRAIN_MS).unref();
      });
      options.signal.addEventListener("abort", () => finish());
      started.stdout?.on("data", (chunk: Buffer) => {
        both.add(chunk);
        stdout.add(chunk);
        overflowed = options.keepStdout && stdout.bytes > LIMITS.answerBytes;
        if (overflowed) finish();
      });
      started.stderr?.on("data", (chunk: Buffer) => (both.add(chunk), stderr.add(chunk)));
    });
  } catch (thrown) {
    error = thrown;
  }
  for (const stream of [started?.stdin, started?.stdout, started?.stderr]) stream?.destroy();
  if (started?.child.pid !== undefined && (exit === undefined || overflowed)) await endGroup(started.child.pid);
  const tail = both.text();
  if (overflowed) stdout.discard();
  return {
    stdout: overflowed ? "" : stdout.text(),
    stderr: stderr.text(),
    tail,
    exit: exit ?? "SIGTERM",
    error,
    overflowed,
  };
}
