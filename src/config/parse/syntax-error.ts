import type { Position, Unusable } from "../problem.js";
import { ODD_BLANK, ODD_CHARACTER, oddCharacterNote } from "./odd-characters.js";

/** An odd character in the indentation, around a key, or where a value starts. */
const IN_LAYOUT = new RegExp(
  `^[ \\t-]*(?:"?[\\w.-]+"?[ \\t]*(?::[ \\t]*)?)?(${ODD_BLANK.source})|(?:^|[:,[{-])[ \\t]*([“‘„])`,
);
const QUOTED_OR_COMMENT = /"(?:\\.|[^"\\])*"|'[^']*'|(?:^|[ \t])(?:#|\/\/).*/g;

/** Turns a parser's error into a problem. If the text shows one of the usual causes, the fix names it. */
export function syntaxError(
  text: string,
  complaint: string,
  position: Position | undefined,
  fallbackFix: string,
): Unusable {
  const fix = [
    /^(<{7}|>{7}) /m.test(text) && "Resolve the merge conflict.",
    /^\s*```/m.test(text) && "Remove the Markdown fence.",
    !/duplicated|appears twice/.test(complaint) && oddCharacterNear(text, position?.line ?? 0),
    complaint.includes("tab characters") && "Indent with spaces.",
  ].find(Boolean);
  const message = `does not parse: ${complaint.replace(/\.$/, "")}. ${fix || fallbackFix}`;
  return { problem: { severity: "error", ...position, message } };
}

/**
 * A parser often reports a line after the cause. Any odd character counts in that line and the two before it; further
 * up, only one in the layout does.
 */
function oddCharacterNear(text: string, reported: number): string | undefined {
  const lines = text.split("\n", reported).map((line, index) => ({
    code: line.replace(QUOTED_OR_COMMENT, (found) => (/^["']/.test(found) ? "_" : "")),
    index,
  }));
  const firstIn = (some: typeof lines, pattern: RegExp) =>
    some.flatMap(({ code, index }) => {
      const character = pattern.exec(code)?.findLast(Boolean);
      return character ? oddCharacterNote(character, index + 1) : [];
    })[0];
  return firstIn(lines.slice(-3), IN_LAYOUT) ?? firstIn(lines, IN_LAYOUT) ?? firstIn(lines.slice(-3), ODD_CHARACTER);
}
