import { escapeLine } from "../../base/text.js";
import { table } from "./table.js";

/** Texts from outside, each escaped and aligned beside its label. An empty one is left out. */
export function labelled(
  entries: readonly (readonly [label: string, text: string | undefined])[],
  indent = 0,
  width?: number,
): string {
  const rows = entries.flatMap(([label, text]) =>
    text?.trim()
      ? text
          .trimEnd()
          .split(/\r?\n/)
          .map((line, index) => [index === 0 ? label : "", escapeLine(line)])
      : [],
  );
  return table(rows, { indent, width });
}
