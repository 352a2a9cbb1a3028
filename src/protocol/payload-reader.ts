import { formatDuration } from "../base/duration.js";
import { messageOf } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import { HookrunError } from "./errors.js";
import { JsonScanner } from "./json-scanner.js";
import { LIMITS, MIB, withCommas } from "./limits.js";
import { RefusedPayload, tooDeep } from "./payload.js";

/** A refused payload is scanned this far for the `cwd` whose guards must deny it. */
const SCANNED_BYTES = 2 * LIMITS.payloadBytes;

/**
 * Finds the end of one JSON value in a stream that may stay open. Parsing cannot be interrupted, so a value that is
 * past a limit is refused before it is parsed.
 */
export class PayloadReader {
  private readonly chunks: Buffer[] = [];
  private readonly scanner = new JsonScanner();
  private size = 0;

  get isEmpty(): boolean {
    return !this.scanner.started;
  }

  /** The number of values so far. A key of a wide object counts for more, since it costs more at every step. */
  get weight(): number {
    return this.scanner.values + this.scanner.wideKeys * (LIMITS.wideKeyWeight - 1);
  }

  /** The small top-level fields that have arrived whole. */
  get fields(): JsonObject {
    return this.scanner.fields();
  }

  /** The limit that what has arrived is past, if any. */
  get excess(): HookrunError | undefined {
    const { deepest, containers, wideKeys } = this.scanner;
    if (deepest > LIMITS.depth) return tooDeep();
    if (containers > LIMITS.payloadContainers)
      return tooLarge(`has more than ${withCommas(LIMITS.payloadContainers)} objects and arrays.`);
    if (wideKeys > LIMITS.wideKeys)
      return tooLarge(
        `has more than ${withCommas(LIMITS.wideKeys)} keys, not counting the first ${withCommas(LIMITS.narrowKeys)} of each object.`,
      );
    return this.size > LIMITS.payloadBytes ? tooLarge(`is larger than ${LIMITS.payloadBytes / MIB} MiB.`) : undefined;
  }

  /** Returns true once no more input is wanted. */
  push(chunk: Buffer): boolean {
    this.chunks.push(chunk);
    const hasEnded = this.scanner.scan(chunk.subarray(0, SCANNED_BYTES - this.size));
    this.size += chunk.length;
    if (!this.excess) return hasEnded;
    this.chunks.length = 0;
    return hasEnded || this.isEmpty || this.size >= SCANNED_BYTES;
  }

  /** The value that was pushed. Throws a RefusedPayload if there is not exactly one, or too little time to parse it. */
  value(timeLeftMs = Infinity): unknown {
    const { excess } = this;
    if (excess) throw this.refusal(excess);
    if (this.weight > Math.max(LIMITS.valuesAtAnyDeadline, (LIMITS.valuesPerSecond * timeLeftMs) / 1000)) {
      const left = formatDuration(Math.max(0, timeLeftMs));
      const limit = `${withCommas(LIMITS.valuesPerSecond)} values for each second`;
      throw this.refusal(
        tooLarge(
          `cannot be parsed in the ${left} left before the deadline. The limit is ${limit}. Send less, or allow more time.`,
        ),
      );
    }
    const { end } = this.scanner;
    const bytes = Buffer.concat(this.chunks.splice(0));
    let value: unknown;
    try {
      value = JSON.parse(bytes.toString("utf8", 0, end).trimStart());
    } catch (error) {
      const fix = bytes.includes(0) ? "Send it as UTF-8." : "Send one JSON object.";
      const message = `The payload is not JSON: ${messageOf(error).replace(/\s+/g, " ")}. ${fix}`;
      throw this.refusal({ code: "payload-invalid", message });
    }
    if (end === undefined || bytes.toString("utf8", end).trim() === "") return value;
    const message = "Stdin holds more after the first JSON value. Send one payload for each call.";
    throw this.refusal({ code: "payload-invalid", message });
  }

  /** Refuses the payload for this reason, and keeps what could be read of it. */
  refusal({ code, message }: Pick<HookrunError, "code" | "message">): RefusedPayload {
    return new RefusedPayload(code, message, this.fields);
  }
}

const tooLarge = (problem: string): HookrunError => new HookrunError("payload-too-large", `The payload ${problem}`);
