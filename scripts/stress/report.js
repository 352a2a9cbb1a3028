import { inspect } from "node:util";

const SHOWN_PER_CHECK = 3;
/** @type {Map<string, number>} */
const failures = new Map();
let checks = 0;

/**
 * Checks one thing, and goes on either way. `what` is worded as what should be true.
 * @param {unknown} holds
 * @param {string} what
 * @param {unknown} [evidence]
 */
export function verify(holds, what, evidence) {
  checks++;
  if (holds) return;
  const count = (failures.get(what) ?? 0) + 1;
  failures.set(what, count);
  if (count > SHOWN_PER_CHECK) return;
  console.log(
    `  FAILED: ${what}\n    ${inspect(evidence, { depth: 4, breakLength: Infinity, compact: true }).slice(0, 1500)}`,
  );
}

/**
 * @param {string} name
 * @param {(string | number | undefined)[]} values
 */
export const printFigure = (name, ...values) => console.log(`  ${name.padEnd(44)} ${values.join(", ")}`);

/** @param {number} milliseconds */
export const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(2)} s`;

/** Prints the count. Returns whether every check passed. */
export function printSummary() {
  for (const [what, count] of failures) console.log(`  ${count} times failed: ${what}`);
  console.log(`  ${checks} checks, ${failures.size === 0 ? "all passed" : "some failed"}`);
  return failures.size === 0;
}
