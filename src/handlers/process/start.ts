import type { ChildProcess } from "node:child_process";
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import type { Writable } from "node:stream";
import type { Env } from "../../base/env.js";
import { PipeOutlet, type Outlet } from "./outlet.js";
import type { Pipes } from "./pipes.js";

export type Launch = (
  program: string,
  args: string[],
  options: { cwd: string; env: Env; detached: boolean; stdio: Pipes | ["pipe", "pipe", "pipe"] },
) => ChildProcess;

export interface StartOptions {
  program: string;
  args: string[];
  cwd: string;
  env: Env;
  /** All that the process gets on stdin. Without it, stdin stays open. */
  input?: Buffer;
}

/** A stream is missing if the launch has failed. So is `stdin` once all of the input has been written. */
export interface Started {
  child: ChildProcess;
  stdin?: Writable | null;
  stdout?: Outlet | null;
  stderr?: Outlet | null;
}

/** Starts a process in a group of its own, on the given pipes or else on Node's. The caller destroys the streams. */
export function startProcess(launch: Launch, options: StartOptions, pipes: Pipes | undefined): Started {
  const { program, args, cwd, env, input } = options;
  const common = { cwd, env, detached: process.platform !== "win32" };
  if (!pipes) {
    const child = launch(program, args, { ...common, stdio: ["pipe", "pipe", "pipe"] });
    return { child, stdin: feed(child.stdin, input), stdout: child.stdout, stderr: child.stderr };
  }
  const toClose = new Set<number>(pipes);
  const writingEnd = (fd: number, flags = 0) => {
    const end = openSync(`/proc/self/fd/${fd}`, constants.O_WRONLY | flags);
    toClose.add(end);
    return end;
  };
  const keep = (fd: number) => (toClose.delete(fd), fd);
  try {
    const [stdin, stdout, stderr] = pipes;
    const inlet = writingEnd(stdin, constants.O_NONBLOCK);
    // The usual payload fits into the pipe, and then needs no stream.
    const rest = input?.subarray(writeSync(inlet, input));
    const child = launch(program, args, { ...common, stdio: [stdin, writingEnd(stdout), writingEnd(stderr)] });
    return {
      child,
      stdin: rest?.length === 0 ? undefined : feed(new Socket({ fd: keep(inlet), readable: false }), rest),
      stdout: new PipeOutlet(keep(stdout), child),
      stderr: new PipeOutlet(keep(stderr), child),
    };
  } finally {
    for (const fd of toClose) closeSync(fd);
  }
}

function feed(stdin: Writable | null, input: Buffer | undefined): Writable | null {
  // A process need not read its input.
  stdin?.on("error", () => {});
  if (input) stdin?.end(input);
  return stdin;
}
