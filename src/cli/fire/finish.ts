import { writeSync } from "node:fs";
import { codeOf } from "../../protocol/errors.js";

export interface Reply {
  stdout?: string;
  stderr?: string;
  exitCode: number;
}

/** Writes a call's reply and exits at once: an open stdin, or a pipe that a hook's child holds, must not keep it alive. */
export function finish({ stdout, stderr, exitCode }: Reply): never {
  if (stderr) writeAll(2, stderr);
  if (stdout) writeAll(1, stdout);
  process.exit(exitCode);
}

/** Synchronous, because process.stdout costs a millisecond to set up and loses what is unwritten at exit. */
function writeAll(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      // With no reader left, the exit code still carries the verdict.
      if (codeOf(error) !== "EAGAIN") return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
