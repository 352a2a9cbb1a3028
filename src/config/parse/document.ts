import type { Path, Position, Unusable } from "../problem.js";

export interface ParsedConfig {
  data: unknown;
  /** Returns a function that finds the line of a path, or of the longest prefix of it that exists. */
  locator(): (path: Path) => Position | undefined;
}

export type ParseResult = ParsedConfig | Unusable;
