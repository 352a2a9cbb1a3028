import type { ChildProcess } from "node:child_process";
import { EventEmitter } from "node:events";
import { closeSync, readSync } from "node:fs";
import { Socket } from "node:net";

/** One output of a process. It emits `data`, and then `end` or `error`. */
export type Outlet = EventEmitter & { destroy(): void };

/** A process that fills its pipe at once is held up for this long. */
const FIRST_READ_MS = 10;
const QUICK_READ_BYTES = 4096;

/**
 * Reads and closes a pipe that does not block. Most hooks print little and are done in a moment, and setting up their
 * streams would cost more than making the pipes did. So only an output that goes on gets a stream.
 */
export class PipeOutlet extends EventEmitter implements Outlet {
  private readonly timer = setTimeout(() => this.read(), FIRST_READ_MS);
  private stream: Socket | undefined;
  private closed = false;

  constructor(
    private readonly fd: number,
    writer: ChildProcess,
  ) {
    super();
    writer.on("exit", () => this.read());
  }

  /** Emits what has been written so far, so that it is not lost when a process is ended early. */
  destroy(): void {
    if (this.stream) return void this.stream.destroy();
    if (this.closed) return;
    this.readArrived();
    this.close();
  }

  private read(): void {
    if (this.closed || this.stream) return;
    if (this.readArrived() === "ended") {
      this.close();
      this.emit("end");
      return;
    }
    this.stream = new Socket({ fd: this.fd, readable: true, writable: false });
    for (const event of ["data", "end", "error"]) this.stream.on(event, (value: unknown) => this.emit(event, value));
  }

  private readArrived(): "ended" | "open" {
    // The second read finds the end of a short output.
    for (let reads = 0; reads < 2; reads++) {
      const buffer = Buffer.allocUnsafe(QUICK_READ_BYTES);
      let length: number;
      try {
        length = readSync(this.fd, buffer);
      } catch {
        return "open";
      }
      if (length === 0) return "ended";
      this.emit("data", buffer.subarray(0, length));
    }
    return "open";
  }

  private close(): void {
    clearTimeout(this.timer);
    this.closed = true;
    closeSync(this.fd);
  }
}
