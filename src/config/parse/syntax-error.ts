import type { Position, Unusable } from "../problem.js";

/** Turns a parser's error into a problem. If the text shows one of the usual causes, the fix names it. */
export function syntaxError(
  text: string,
  complaint: string,
  position: Position | undefined,
  fallbackFix: string,
): Unusable {
  // A parser often reports a line after the cause, so the two lines before that one are searched too.
  const line = text
    .split("\n")
    .slice(Math.max(0, (position?.line ?? 0) - 3), position?.line ?? 0)
    .join("\n");
  const causes: [boolean, string][] = [
    [/^(<{7}|>{7}) /m.test(text), "Resolve the merge conflict."],
    [/[“”‘’]/.test(line), "Replace the curly quotes with straight ones."],
    [/^\s*```/m.test(text), "Remove the Markdown fence."],
    [/\u00a0/.test(line), "Replace the no-break spaces with plain ones."],
    [complaint.includes("tab characters"), "Indent with spaces."],
  ];
  const fix = causes.find(([found]) => found)?.[1] ?? fallbackFix;
  return {
    problem: { severity: "error", ...position, message: `does not parse: ${complaint.replace(/\.$/, "")}. ${fix}` },
  };
}
