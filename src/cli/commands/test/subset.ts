import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../base/json.js";

const MATCHERS = new Map<string, (operand: unknown, actual: unknown) => boolean>([
  ["$contains", (text, actual) => typeof actual === "string" && actual.includes(String(text))],
  ["$matches", (pattern, actual) => typeof actual === "string" && new RegExp(String(pattern)).test(actual)],
  ["$not", (expected, actual) => !fits(expected, actual)],
]);

/** The actual side of a diff: `expected` itself where it fits, and what was found where it does not. */
export function actualSideOf(expected: unknown, actual: unknown): unknown {
  if (isObject(expected) && Object.keys(expected).some((key) => key.startsWith("$") && isMatcher(key))) {
    return Object.entries(expected).every(([key, operand]) => MATCHERS.get(key)?.(operand, actual)) ? expected : actual;
  }
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length > 0)
    return holdsInOrder(expected, actual) ? expected : actualSideOfList(expected, actual);
  if (!isObject(expected) || !isObject(actual) || Object.keys(expected).length === 0) return actual;
  return Object.fromEntries(
    Object.entries(expected).map(([key, value]) => [key, actualSideOf(value, actual[key] ?? null)]),
  );
}

/** An object needs the expected keys, and a list the expected items in order. `{}` and `[]` fit only what is empty. */
export const fits = (expected: unknown, actual: unknown): boolean =>
  isDeepStrictEqual(actualSideOf(expected, actual), expected);

/** A misspelt matcher under `$not` would hold for any value. */
function isMatcher(key: string): true {
  if (MATCHERS.has(key)) return true;
  throw new Error(`${key} is no matcher. Write one of ${[...MATCHERS.keys()].join(", ")}.`);
}

function holdsInOrder(expected: unknown[], actual: unknown[]): boolean {
  let found = 0;
  for (const item of actual) if (found < expected.length && fits(expected[found], item)) found++;
  return found === expected.length;
}

/** Keeps a diff to the keys that the case names. */
const actualSideOfList = (expected: unknown[], actual: unknown[]): unknown[] =>
  actual.map((item, index) => actualSideOf(expected[index] ?? expected.at(-1), item));
