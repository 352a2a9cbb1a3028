import { interleave } from "./measure.js";
import { GUARDS, hasStatuses, hookrun } from "./rows.js";
/** @import { Report } from "./main.js" */

const SIZES = [10_000, 100_000, 1_000_000];

/**
 * Only ever payloads: nothing runs them. Each is a start, a piece that is repeated with its number, and an end.
 * @type {Record<string, [start: string, piece: (index: number) => string, end: string]>}
 */
const SHAPES = {
  "a here-document": ["cat > notes.md <<END\n", (index) => `Line ${index} of the notes.\n`, "END"],
  "a list of commands": ["", (index) => `git log -n ${index} --oneline\n`, ""],
  "a list of files": ["cat ", (index) => `src/module-${index}/index.ts `, ""],
};

/**
 * How the time of a guarded call grows with the length of its command.
 * @param {number} runs
 * @param {Report} report
 */
export function commandLength(runs, report) {
  const rows = Object.entries(SHAPES).flatMap(([shape, [start, piece, end]]) =>
    SIZES.map((size) => {
      let command = start;
      for (let index = 0; command.length < size; index++) command += piece(index);
      const hooks = GUARDS.map((guard) => ({ guard }));
      const changes = { tool_input: { command: command + end } };
      return hookrun(`${shape} ${size}`, hooks, { changes, check: hasStatuses("ok", "ok", "ok") });
    }),
  );
  const ms = interleave(rows, Math.min(runs, 9));
  const shapes = Object.keys(SHAPES);
  report.table(
    ["ms with three guards", ...SIZES.map((size) => `${size / 1000} kB`)],
    shapes.map((shape) => [shape, ...SIZES.map((size) => ms(`${shape} ${size}`).toFixed(0))]),
  );
  for (const shape of shapes)
    report.target(`${shape}, 1000 kB ÷ 100 kB`, ms(`${shape} 1000000`) / ms(`${shape} 100000`), 10);
}
