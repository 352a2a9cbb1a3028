import { inspect } from "node:util";

const SHOWN_PER_CHECK = 3;
const failures = new Map();
let checks = 0;

/** Checks one thing, and goes on either way. `what` is worded as what should be true. */
export function verify(holds, what, evidence) {
  checks++;
  if (holds) return;
  failures.set(what, (failures.get(what) ?? 0) + 1);
  if (failures.get(what) > SHOWN_PER_CHECK) return;
  console.log(
    `  FAILED: ${what}\n    ${inspect(evidence, { depth: 4, breakLength: Infinity, compact: true }).slice(0, 1500)}`,
  );
}

export const printFigure = (name, ...values) => console.log(`  ${name.padEnd(44)} ${values.join(", ")}`);

export const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(2)} s`;

/** Prints the count. Returns whether every check passed. */
export function printSummary() {
  for (const [what, count] of failures) console.log(`  ${count} times failed: ${what}`);
  console.log(`  ${checks} checks, ${failures.size === 0 ? "all passed" : "some failed"}`);
  return failures.size === 0;
}
