// cel-js is made for data whose types are declared. It takes the type of a list from its first item, and keeps the
// double that JSON gives apart from the int that people write. These operations take its place where JSON breaks that.

import { Optional } from "@marcbachmann/cel-js";
import { UnsignedInt } from "@marcbachmann/cel-js/evaluator";
import { cel } from "../../base/cel.js";
import { isObject } from "../../base/json.js";

const isNumber = (value: unknown): boolean =>
  typeof value === "number" || typeof value === "bigint" || value instanceof UnsignedInt;

/** The entries of a CEL map, which is a `Map` or a plain object. Undefined for any other value. */
export function entriesOf(value: unknown): [string, unknown][] | undefined {
  if (value instanceof Map) return [...(value as Map<string, unknown>)];
  return isPlain(value) ? Object.entries(value) : undefined;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null);
}

const isMap = (value: unknown): boolean => value instanceof Map || isPlain(value);

function fieldOf(map: unknown, key: string): unknown {
  if (map instanceof Map) return map.get(key);
  return isPlain(map) && Object.hasOwn(map, key) ? map[key] : undefined;
}

export const has = (map: unknown, key: string): boolean => fieldOf(map, key) !== undefined;

const parsed = new Map<string, ReturnType<typeof cel.parse>>();

/** Leaves an operation to cel-js, with its errors. */
function byLibrary(a: unknown, operator: string, b: unknown): unknown {
  const operation = parsed.get(operator) ?? cel.parse(`a ${operator} b`);
  parsed.set(operator, operation);
  return operation({ a, b });
}

export function equals(a: unknown, b: unknown): boolean {
  if (isNumber(a) && isNumber(b))
    return typeof a === "number" || typeof b === "number" ? Number(a) === Number(b) : String(a) === String(b);
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  if (Array.isArray(a) || Array.isArray(b))
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => equals(item, b[at]));
  const [left, right] = [entriesOf(a), entriesOf(b)];
  if (!left && !right) return byLibrary(a, "==", b) === true;
  return left?.length === right?.length && (left ?? []).every(([key, value]) => equals(value, fieldOf(b, key)));
}

export function isIn(item: unknown, collection: unknown): boolean {
  if (Array.isArray(collection)) return collection.some((other) => equals(item, other));
  if (!isMap(collection)) return byLibrary(item, "in", collection) === true;
  return (typeof item !== "object" || isNumber(item)) && has(collection, String(item));
}

/** An int beside a double counts as a double. */
export function calculate(a: unknown, operator: string, b: unknown): unknown {
  if (operator === "+" && Array.isArray(a) && Array.isArray(b)) return [...(a as unknown[]), ...(b as unknown[])];
  const hasDouble = isNumber(a) && isNumber(b) && (typeof a === "number" || typeof b === "number");
  if (!hasDouble) return byLibrary(a, operator, b);
  return operator === "%" ? Number(a) % Number(b) : byLibrary(Number(a), operator, Number(b));
}

/** For a function that takes an int. */
export const asInt = (value: unknown): unknown => (Number.isSafeInteger(value) ? BigInt(value as number) : value);

/** For `.?` and `[?]`: null, a text or a number has no fields. */
export function asContainer(value: unknown): unknown {
  const inner: unknown = value instanceof Optional ? value.orValue(null) : value;
  return Array.isArray(inner) || isMap(inner) ? inner : {};
}
