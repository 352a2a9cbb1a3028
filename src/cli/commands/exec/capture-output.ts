import { spawn } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { codeOf, messageOf } from "../../../base/errors.js";
import { Tail } from "../../../base/tail.js";
import { HookrunError } from "../../../protocol/errors.js";
import { MIB } from "../../../protocol/limits.js";

/** How much of the end of each stream hooks get. */
const KEPT_BYTES = MIB;
/** How long to keep reading after the exit, when something that the command left behind still holds its output. */
const DRAIN_MS = 20;

/**
 * Opens captures for stdout and stderr. They are named pipes, because Node's own pipes are sockets, on which `echo
 * >/dev/stderr` fails and a reader that has gone gives no SIGPIPE.
 */
export async function openCaptures(): Promise<OutputCapture[]> {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), "hookrun-"));
    const [out, err] = [join(folder, "stdout"), join(folder, "stderr")];
    await execa("mkfifo", [out, err], { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    return [new OutputCapture(out, process.stdout), new OutputCapture(err, process.stderr)];
  } catch (error) {
    throw new HookrunError(
      "internal",
      `The command's output cannot be captured for its hooks, so it does not run: ${messageOf(error)}`,
    );
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** Passes what a command writes on to one of this process's streams, byte for byte, and keeps its end. */
class OutputCapture {
  /** The command's end of the pipe. */
  readonly fd: number;
  private readonly reader: Socket;
  /** A second reading end, for the `cat` that `finish` starts if the pipe is still held open. */
  private readonly spare: number;
  private readonly tail = new Tail(KEPT_BYTES);
  /** The code of the error that ended the stream, such as EPIPE or ENOSPC. */
  broken: string | undefined;

  constructor(
    path: string,
    private readonly out: NodeJS.WriteStream & { fd: number },
  ) {
    const openReader = () => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    this.spare = openReader();
    const fd = openReader();
    this.fd = openSync(path, "w");
    this.reader = new Socket({ fd, writable: false }).on("data", (chunk: Buffer) => this.tail.add(chunk));
    this.reader.pipe(out, { end: false });
    // When the output fails, as under `| head`, the pipe is closed so that the command gets SIGPIPE, as it would
    // without hookrun.
    out.on("error", (error) => {
      if (!this.broken) closeSync(this.spare);
      this.broken ??= codeOf(error) ?? messageOf(error);
      this.reader.destroy();
    });
  }

  /** Call once the command has its own copy of `fd`. */
  release(): void {
    closeSync(this.fd);
  }

  /**
   * Call once the command has exited; returns the end of its output. If a process that it left behind still holds the
   * pipe, a `cat` that outlasts this process passes that output on.
   */
  async finish(): Promise<string> {
    const { reader, out } = this;
    reader
      .unpipe(out)
      .on("data", (chunk: Buffer) => out.write(chunk))
      .resume();
    if (!reader.destroyed) {
      await new Promise((done) => {
        reader.on("close", done);
        setTimeout(() => setImmediate(done), DRAIN_MS);
      });
    }
    const isHeld = !reader.readableEnded;
    reader.destroy();
    if (out.writableLength > 0) await new Promise((flushed) => out.write("", flushed));
    // Node reports a failed write on a later turn of the event loop.
    await new Promise(setImmediate);
    if (isHeld && !this.broken)
      spawn("cat", { stdio: [this.spare, out.fd, "ignore"] })
        .on("error", () => {})
        .unref();
    return this.tail.text();
  }
}
