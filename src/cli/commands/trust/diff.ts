import { structuredPatch } from "diff";
import { escapeText } from "../../../base/text.js";
import { style } from "../../terminal/style.js";

/** Past this many changed lines, the search for the shortest diff takes too long, and both texts are shown whole. */
const MAX_EDITS = 2000;

/** The changed lines with a little context, safe for a terminal. */
export function diffLines(before: string, after: string, indent = "  "): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MAX_EDITS });
  const whole = (mark: string, text: string) => (text === "" ? [] : text.split("\n").map((line) => mark + line));
  const hunks = patch?.hunks.map(({ lines }) => lines) ?? [[...whole("-", before), ...whole("+", after)]];
  const paint = (line: string) =>
    (line.startsWith("+") ? style.green : line.startsWith("-") ? style.red : style.dim)(indent + escapeText(line));
  return hunks
    .map((lines) =>
      lines
        .filter((line) => !line.startsWith("\\"))
        .map(paint)
        .join("\n"),
    )
    .join(style.dim(`\n${indent}…\n`));
}
