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

/** Cells, or a heading or note that stands between the rows as it is. */
export type Row = readonly string[] | string;

/** Aligned lines from cells that are already escaped and coloured. The last column wraps; nothing is cut. */
export function table(rows: readonly Row[], layout: Layout = {}): string {
  const { indent = 0, right = [], width = process.stdout.columns || Infinity } = layout;
  const grid = rows.filter((row) => typeof row !== "string");
  const widths = (grid[0] ?? []).map((_, column) =>
    grid.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? "")), 0),
  );
  const pad = (cell: string, column: number) => {
    const space = " ".repeat((widths[column] ?? 0) - stringWidth(cell));
    return right.includes(column) ? space + cell : cell + space;
  };
  const lines = rows.map((row) => {
    if (typeof row === "string") return row;
    const cells = row.map(pad);
    const whole = (" ".repeat(indent) + cells.join(GAP)).trimEnd();
    if (stringWidth(whole) <= width) return whole;
    const head = " ".repeat(indent) + cells.slice(0, -1).join(GAP);
    const [last, start] = [row.at(-1) ?? "", stringWidth(head) + GAP.length];
    if (width - start >= MIN_LAST_COLUMN) return head + GAP + wrap(last, start, width).trimStart();
    const first = stringWidth(head) <= width ? head.trimEnd() : packed(row.slice(0, -1), indent, width);
    return [first, wrap(last, indent + 2, width)].filter((line) => line.trim()).join("\n");
  });
  return lines.join("\n");
}

/** Cells without their padding, on as few lines as hold them. */
function packed(cells: readonly string[], indent: number, width: number): string {
  const lines: string[] = [];
  for (const cell of cells.filter(Boolean)) {
    const joined = `${lines.at(-1)}${GAP}${cell}`;
    if (lines.length > 0 && stringWidth(joined) <= width) lines.splice(-1, 1, joined);
    else lines.push(...wrap(cell, lines.length > 0 ? indent + 2 : indent, width).split("\n"));
  }
  return lines.join("\n");
}

/** Text folded to a width, each line indented. */
export function wrap(text: string, indent = 0, width = process.stdout.columns || Infinity): string {
  const folded = width === Infinity ? text : fold(text, Math.max(10, width - indent));
  return folded.replace(/^/gm, " ".repeat(indent));
}

/** A line that fits keeps its own indentation, which wrap-ansi would trim. */
const fold = (text: string, room: number): string =>
  text.replace(/.+/g, (line) => (stringWidth(line) <= room ? line : wrapAnsi(line, room, { hard: true })));
