import { load } from "js-yaml";
import { messageOf } from "../../base/errors.js";
import { LIMITS } from "../../protocol/limits.js";
import type { ParseResult } from "./document.js";
import { syntaxError } from "./syntax-error.js";
import { layoutProblem } from "./yaml-layout.js";
import { yamlLocator } from "./yaml-tree.js";

export function parseYaml(text: string): ParseResult {
  try {
    const data = toJson(load(text));
    return layoutProblem(text) ?? { data, locator: () => yamlLocator(text) };
  } catch (error) {
    const { reason, mark } = error as { reason?: string; mark?: { line: number; column: number } };
    const position = mark && { line: mark.line + 1, column: mark.column + 1 };
    const fix = reason?.includes("duplicated")
      ? "Merge the two."
      : "Check the indentation, and quote a value that holds `: ` or starts with * ! { [ or a quote.";
    return syntaxError(text, reason ?? messageOf(error), position, fix);
  }
}

/** Turns dates into text and aliases into copies, within a bound: a few lines of aliases can expand to gigabytes. */
function toJson(data: unknown): unknown {
  let size = 0;
  const text = JSON.stringify(data ?? null, (key, value: unknown) => {
    size += 1 + key.length + (typeof value === "string" ? value.length : 0);
    if (size > 2 * LIMITS.configBytes) throw new Error("its aliases expand past the size limit");
    return value;
  });
  return JSON.parse(text);
}
