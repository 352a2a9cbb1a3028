import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

interface Layout {
  indent?: number;
  /** The positions of the columns that align to the right. */
  right?: readonly number[];
  /** Defaults to the width of stdout, which has no limit if it is not a terminal. */
  width?: number;
}

const GAP = "  ";
/** With less room than this, the last column moves to lines of its own. */
const MIN_LAST_COLUMN = 20;

/** Aligned lines from cells that are already escaped and coloured. The last column wraps; nothing is cut. */
export function table(rows: readonly (readonly string[])[], layout: Layout = {}): string {
  const { indent = 0, right = [], width = process.stdout.columns || Infinity } = layout;
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? "")), 0),
  );
  const pad = (cell: string, column: number) => {
    const space = " ".repeat((widths[column] ?? 0) - stringWidth(cell));
    return right.includes(column) ? space + cell : cell + space;
  };
  const lines = rows.map((row) => {
    const cells = row.map(pad);
    const whole = (" ".repeat(indent) + cells.join(GAP)).trimEnd();
    if (stringWidth(whole) <= width) return whole;
    const head = " ".repeat(indent) + cells.slice(0, -1).join(GAP);
    const [last, start] = [row.at(-1) ?? "", stringWidth(head) + GAP.length];
    if (width - start >= MIN_LAST_COLUMN) return head + GAP + wrap(last, start, width).trimStart();
    return [wrap(head.trim(), indent, width), wrap(last, indent + 2, width)].filter((line) => line.trim()).join("\n");
  });
  return lines.join("\n");
}

/** Text folded to a width, each line indented. */
export function wrap(text: string, indent = 0, width = process.stdout.columns || Infinity): string {
  const folded = width === Infinity ? text : wrapAnsi(text, Math.max(10, width - indent), { hard: true });
  return folded.replace(/^/gm, " ".repeat(indent));
}
