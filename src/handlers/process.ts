import type { ChildProcess } from "node:child_process";
import type { Env } from "../protocol/hook.js";
import { LIMITS } from "../protocol/limits.js";
import type { Output } from "../protocol/output.js";
import type { Signal } from "../protocol/signal.js";
import { endGroup } from "./process-group.js";

export type Launch = (
  program: string,
  args: string[],
  options: { cwd: string; env: Env; detached: boolean },
) => ChildProcess;

interface Job {
  program: string;
  args: string[];
  cwd: string;
  env: Env;
  input: Buffer;
  /** Otherwise only the end of stdout is kept, and it has no limit. */
  keepStdout: boolean;
  signal: Signal;
}

export type Ended = Output & { error?: unknown; overflowed?: boolean };

const TAIL_BYTES = 32 * 1024;
/** How long to keep reading after the exit, when something that the hook left behind still holds its pipes. */
const DRAIN_MS = 20;

/** Runs a process in a group of its own until it exits. If the signal fires first, the whole group is ended. */
export async function supervise(launch: Launch, job: Job): Promise<Ended> {
  const [stdout, stderr, both] = [new Tail(job.keepStdout ? Infinity : 0), new Tail(TAIL_BYTES), new Tail(TAIL_BYTES)];
  let child: ChildProcess | undefined;
  let exit: Output["exit"] | undefined;
  let overflowed = false;
  let error: unknown;
  try {
    await new Promise<void>((finish, fail) => {
      if (job.signal.aborted) return finish();
      child = launch(job.program, job.args, { cwd: job.cwd, env: job.env, detached: process.platform !== "win32" });
      child.on("error", fail).on("close", () => finish());
      child.on("exit", (code, signal) => {
        exit = code ?? signal ?? "a signal";
        // The extra turn of the loop reads what is in the pipes, however late the timer was.
        setTimeout(() => setImmediate(finish), DRAIN_MS).unref();
      });
      job.signal.addEventListener("abort", () => finish());
      child.stdout?.on("data", (chunk: Buffer) => {
        both.add(chunk);
        stdout.add(chunk);
        overflowed = job.keepStdout && stdout.bytes > LIMITS.answerBytes;
        if (overflowed) finish();
      });
      child.stderr?.on("data", (chunk: Buffer) => (both.add(chunk), stderr.add(chunk)));
      // A hook need not read its input.
      child.stdin?.on("error", () => {}).end(job.input);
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

/** The last `limit` bytes of a stream. */
export class Tail {
  bytes = 0;
  private readonly chunks: Buffer[] = [];

  constructor(private readonly limit: number) {}

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    while (this.chunks[0] && this.bytes - this.chunks[0].length >= this.limit)
      this.bytes -= this.chunks.shift()?.length ?? 0;
  }

  text(): string {
    return this.bytes === 0 ? "" : Buffer.concat(this.chunks).toString("utf8", Math.max(0, this.bytes - this.limit));
  }
}
