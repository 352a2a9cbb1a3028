import type { Path, Position, Unusable } from "../problem.js";
import type { DoubtfulNumber } from "./as-typed.js";

interface Parsed {
  /** The data as the parser alone reads it, which is what the first release read. Undefined if it refuses the text. */
  formerData: unknown;
  /** Returns a function that finds the line of a path, or of the longest prefix of it that exists. */
  locator(): (path: Path) => Position | undefined;
}

export interface ParsedText extends Parsed {
  /** The data, with a `Spelled` for each bare value that might be meant as text. */
  tree: unknown;
}

export interface ParsedConfig extends Parsed {
  data: unknown;
  doubtful: DoubtfulNumber[];
}

export type ParseResult = ParsedConfig | Unusable;
