import { messageOf } from "../base/errors.js";
import { HookrunError } from "./errors.js";
import { LIMITS, MIB } from "./limits.js";
import { tooDeep } from "./payload.js";

const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('"\\{}[]');
const SPACE = 0x20;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/**
 * Finds the end of one JSON value in a stream that may stay open. A value that is too large or too deep is refused
 * before it is parsed.
 */
export class PayloadReader {
  private readonly chunks: Buffer[] = [];
  private size = 0;
  private depth = 0;
  private started = false;
  private inString = false;
  private escaped = false;
  /** The offset just past the value. */
  private end: number | undefined;

  get isEmpty(): boolean {
    return !this.started;
  }

  /** Returns true once no more input can change the result. */
  push(chunk: Buffer): boolean {
    const offset = this.size;
    this.chunks.push(chunk);
    this.size += chunk.length;
    if (this.size > LIMITS.payloadBytes) return true;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] ?? 0;
      if (this.inString) {
        this.inString = this.escaped || byte !== QUOTE;
        this.escaped = !this.escaped && byte === BACKSLASH;
      } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        this.started = true;
        if (++this.depth > LIMITS.depth) return true;
      } else if (!this.started) {
        if (byte > SPACE && byte !== BYTE_ORDER_MARK[offset + index]) return (this.started = true);
      } else if (byte === QUOTE) {
        this.inString = true;
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --this.depth === 0) {
        this.end = offset + index + 1;
        return true;
      }
    }
    return false;
  }

  /** The value that was pushed. Throws a HookrunError if there is not exactly one. */
  value(): unknown {
    if (this.size > LIMITS.payloadBytes)
      throw new HookrunError("payload-too-large", `The payload is larger than ${LIMITS.payloadBytes / MIB} MiB.`);
    if (this.depth > LIMITS.depth) throw tooDeep();
    const bytes = Buffer.concat(this.chunks.splice(0));
    let value: unknown;
    try {
      value = JSON.parse(bytes.toString("utf8", 0, this.end).trimStart());
    } catch (error) {
      const fix = bytes.includes(0) ? "Send it as UTF-8." : "Send one JSON object.";
      throw new HookrunError(
        "payload-invalid",
        `The payload is not JSON: ${messageOf(error).replace(/\s+/g, " ")}. ${fix}`,
      );
    }
    if (this.end === undefined || bytes.toString("utf8", this.end).trim() === "") return value;
    throw new HookrunError(
      "payload-invalid",
      "Stdin holds more after the first JSON value. Send one payload for each call.",
    );
  }
}
