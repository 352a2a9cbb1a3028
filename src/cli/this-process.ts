import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../base/errors.js";
import { AbortTrigger } from "../base/signal.js";
import type { Reply } from "../protocol/reply.js";
import type { FireInput, Terminal } from "./fire/input.js";
import { currentFolder } from "./location.js";

/** What a call takes from this process. The environment is a plain copy, because each read of `process.env` is slow. */
export const fromThisProcess = (): Pick<FireInput, "cwd" | "env"> & { signal: AbortTrigger } => ({
  cwd: currentFolder(),
  env: { ...process.env },
  signal: onTermination(),
});

/** Fires when this process is asked to end, so that it can first end its hooks and give its response. */
export function onTermination(): AbortTrigger {
  const trigger = new AbortTrigger();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => trigger.abort());
  return trigger;
}

const DESCRIPTORS = { stdout: 1, stderr: 2 };

/** A pipe or a file is recognised by its descriptor alone, which spares a call from setting up the stream. */
export const THIS_TERMINAL: Terminal = {
  columnsOf: (stream) =>
    fstatSync(DESCRIPTORS[stream]).isCharacterDevice() && process[stream].isTTY
      ? process[stream].columns || Infinity
      : undefined,
  style: async () => (await import("./terminal/style.js")).styleStderr,
  showProgress: (text) => void process.stderr.write(text),
};

/** Exits at once, because an open stdin, or a pipe that a hook's child holds, must not keep the call alive. */
export function printAndExit({ stdout, stderr, exitCode }: Required<Reply>): never {
  // On a terminal, what is meant for the person comes last, below the JSON.
  const stderrLast = stderr !== "" && THIS_TERMINAL.columnsOf("stdout") !== undefined;
  if (!stderrLast) writeAll(DESCRIPTORS.stderr, stderr);
  writeAll(DESCRIPTORS.stdout, stdout);
  if (stderrLast) writeAll(DESCRIPTORS.stderr, stderr);
  process.exit(exitCode);
}

/** This is synchronous, because `process.stdout` costs a millisecond to set up and loses what is unwritten at exit. */
function writeAll(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      // With no reader left, the exit code still carries the decision.
      if (codeOf(error) !== "EAGAIN") return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
