import type { Readable } from "node:stream";

const NEWLINE = 0x0a;
const KEPT_START_BYTES = 1024;

/**
 * Calls `onLine` with the bytes of each line, and resolves when the stream ends. Of a line that passes the limit, only
 * the start is kept. `readline` has no limit, and also splits at characters that JSON may hold.
 */
export function forEachLine(
  stream: Readable,
  maxBytes: number,
  onLine: (line: Buffer, isCut: boolean) => void,
): Promise<void> {
  let pieces: Buffer[] = [];
  let size = 0;
  const add = (piece: Buffer) => {
    pieces.push(piece);
    if ((size += piece.length) > maxBytes) pieces = [Buffer.concat(pieces, KEPT_START_BYTES)];
  };
  const flush = () => {
    onLine(Buffer.concat(pieces), size > maxBytes);
    [pieces, size] = [[], 0];
  };
  return new Promise((resolve) => {
    stream.on("data", (chunk: Buffer) => {
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
        add(chunk.subarray(start, end));
        flush();
      }
      if (start < chunk.length) add(chunk.subarray(start));
    });
    stream.on("error", () => resolve()).on("end", () => resolve(size > 0 ? flush() : undefined));
  });
}
