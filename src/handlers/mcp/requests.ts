import { closeSync, constants, openSync, readSync } from "node:fs";
import type { Writable } from "node:stream";
import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/sdk/types.js";
import { MIB } from "../../protocol/limits.js";

/**
 * Writes to a server's stdin, and knows which tool calls the server has not read. A server that has just died, or
 * hangs, cannot have acted on those, so they may go to another.
 */
export class Requests {
  private written = 0;
  /** The tool calls without a response, each with the place in the stream where it ends. */
  private readonly open = new Map<RequestId, number>();
  private readingEnd: number | undefined;

  /** `pipe` is the reading end of the server's stdin. Without it, only a write that fails shows a call to be unread. */
  constructor(pipe: number | undefined) {
    if (pipe !== undefined)
      this.readingEnd = openSync(`/proc/self/fd/${pipe}`, constants.O_RDONLY | constants.O_NONBLOCK);
  }

  get areAnswered(): boolean {
    return this.open.size === 0;
  }

  write(stdin: Writable, message: JSONRPCMessage): void {
    const line = Buffer.from(`${JSON.stringify(message)}\n`);
    const id = "method" in message && message.method === "tools/call" && "id" in message ? message.id : undefined;
    this.written += line.length;
    if (id !== undefined) this.open.set(id, this.written - 1);
    stdin.write(line, (error) => error && id !== undefined && this.open.has(id) && this.open.set(id, Infinity));
  }

  noteResponse(id: RequestId): void {
    this.open.delete(id);
  }

  /** Empties the pipe, and returns the calls that the server can now never read whole. */
  takeBack(): RequestId[] {
    try {
      if (this.readingEnd !== undefined) this.written -= readSync(this.readingEnd, Buffer.allocUnsafe(MIB));
    } catch {
      // The pipe is empty.
    }
    const unread = [...this.open].filter(([, end]) => end > this.written).map(([id]) => id);
    for (const id of unread) this.open.delete(id);
    return unread;
  }

  close(): void {
    if (this.readingEnd !== undefined) closeSync(this.readingEnd);
    this.readingEnd = undefined;
  }
}
