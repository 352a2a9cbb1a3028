import { inspect } from "node:util";

const SHOWN_PER_CLAIM = 3;
const violations = new Map();
let checks = 0;

/** Checks one thing, and goes on either way. `what` is worded as what should be true. */
export function claim(holds, what, evidence) {
  checks++;
  if (holds) return;
  violations.set(what, (violations.get(what) ?? 0) + 1);
  if (violations.get(what) > SHOWN_PER_CLAIM) return;
  console.log(
    `  VIOLATED: ${what}\n    ${inspect(evidence, { depth: 4, breakLength: Infinity, compact: true }).slice(0, 1500)}`,
  );
}

export const figure = (name, ...values) => console.log(`  ${name.padEnd(44)} ${values.join(", ")}`);

export const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(2)} s`;

/** Prints the count. Returns whether every claim held. */
export function closeClaims() {
  for (const [what, count] of violations) console.log(`  ${count} times violated: ${what}`);
  console.log(`  ${checks} checks, ${violations.size === 0 ? "all passed" : "some failed"}`);
  return violations.size === 0;
}
