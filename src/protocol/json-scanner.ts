import { objectOf, tryParse, type JsonObject } from "../base/json.js";
import { LIMITS } from "./limits.js";

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('"\\,:{}[]');
const SPACE = 0x20;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** The top-level fields that are kept as bytes: enough for any path, and cheap to parse whatever they hold. */
const [MAX_FIELDS, MAX_FIELD_BYTES] = [256, 16_384];

/** Measures a JSON object or array in one pass over its chunks, in bounded memory. It does not check the syntax. */
export class JsonScanner {
  started = false;
  /** The offset just past the value. */
  end: number | undefined;
  deepest = 0;
  containers = 0;
  /** One for each comma and each opening bracket. */
  values = 0;
  /** The keys that come after the first `LIMITS.narrowKeys` of their object. */
  wideKeys = 0;
  private offset = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;
  private readonly keysAtDepth = new Uint32Array(LIMITS.depth + 1);
  /** The pieces of each small top-level field. */
  private readonly kept: Buffer[][] = [];
  private field = { start: 0, pieces: [] as Buffer[] };

  /** Returns true once the value has ended, or has turned out to be neither an object nor an array. */
  scan(chunk: Buffer): boolean {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] ?? 0;
      if (this.inString) {
        index = this.skipString(chunk, index);
      } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        this.open(index);
      } else if (!this.started) {
        if (byte > SPACE && byte !== BYTE_ORDER_MARK[this.offset + index]) return (this.started = true);
      } else if (byte === QUOTE) {
        this.inString = true;
      } else if (byte === COMMA) {
        this.values++;
        if (this.depth === 1) this.endField(chunk, index);
      } else if (byte === COLON && this.depth <= LIMITS.depth) {
        const keys = (this.keysAtDepth[this.depth] = (this.keysAtDepth[this.depth] ?? 0) + 1);
        if (keys > LIMITS.narrowKeys) this.wideKeys++;
      } else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --this.depth === 0) {
        this.endField(chunk, index);
        this.end = this.offset + index + 1;
        return true;
      }
    }
    if (this.started) this.addToField(chunk, chunk.length);
    this.offset += chunk.length;
    return false;
  }

  /** The small top-level fields that are JSON by themselves. A text that is cut off is not. */
  fields(): JsonObject {
    const texts = [...this.kept, this.field.pieces].map((pieces) => `{${Buffer.concat(pieces).toString()}}`);
    return Object.fromEntries(texts.flatMap((text) => Object.entries(objectOf(tryParse(text)))));
  }

  /** The index of the quote that ends the current string, or one past the chunk. Most of a payload's bytes pass here. */
  private skipString(chunk: Buffer, start: number): number {
    let index = this.escaped ? start + 1 : start;
    while (index < chunk.length && chunk[index] !== QUOTE) index += chunk[index] === BACKSLASH ? 2 : 1;
    this.inString = index >= chunk.length;
    this.escaped = index > chunk.length;
    return index;
  }

  private open(index: number): void {
    if (!this.started) this.field.start = this.offset + index + 1;
    this.started = true;
    this.containers++;
    this.values++;
    if (++this.depth > this.deepest) this.deepest = this.depth;
    if (this.depth <= LIMITS.depth) this.keysAtDepth[this.depth] = 0;
  }

  private addToField(chunk: Buffer, end: number): void {
    const { start, pieces } = this.field;
    if (this.offset + end - start > MAX_FIELD_BYTES || this.kept.length >= MAX_FIELDS) pieces.length = 0;
    else pieces.push(chunk.subarray(Math.max(0, start - this.offset), end));
  }

  private endField(chunk: Buffer, index: number): void {
    this.addToField(chunk, index);
    if (this.field.pieces.length > 0) this.kept.push(this.field.pieces);
    this.field = { start: this.offset + index + 1, pieces: [] };
  }
}
