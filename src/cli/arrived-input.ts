import { fstatSync, readSync } from "node:fs";

interface PipeBinding {
  Pipe: new (type: number) => { open(descriptor: number): number };
  constants: { SOCKET: number };
}

const CHUNK_BYTES = 65_536;

/**
 * Takes what has already arrived on stdin, without waiting. That is nearly always the whole payload, and it spares the
 * call `process.stdin`, whose streams take 5 ms to load. Whatever it does not get is left for that stream.
 */
export function takeArrivedInput(): Buffer | undefined {
  try {
    if (fstatSync(0).isCharacterDevice()) return undefined;
    // A read must never block, and Node has no public way to say so but the stream. Opening a pipe handle does it.
    const { Pipe, constants } = (process as unknown as { binding(name: string): PipeBinding }).binding("pipe_wrap");
    if (process.platform === "win32" || new Pipe(constants.SOCKET).open(0) !== 0) return undefined;
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    return buffer.subarray(0, readSync(0, buffer));
  } catch {
    return undefined;
  }
}
