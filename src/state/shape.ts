import { isObject } from "../base/json.js";

/**
 * Tells whether stored JSON is a `T`, at every depth. Every call reads records, so these are plain functions, which
 * cost nothing to set up.
 */
export type Shape<T> = (value: unknown) => value is T;

export const text: Shape<string> = (value) => typeof value === "string";

export const number: Shape<number> = (value): value is number => Number.isFinite(value);

export const flag: Shape<boolean> = (value) => typeof value === "boolean";

export const oneOf =
  <const T>(...choices: T[]): Shape<T> =>
  (value): value is T =>
    choices.includes(value as T);

export const either =
  <A, B>(first: Shape<A>, second: Shape<B>): Shape<A | B> =>
  (value) =>
    first(value) || second(value);

export const optional = <T>(shape: Shape<T>): Shape<T | undefined> => either(oneOf(undefined), shape);

export const list =
  <T>(item: Shape<T>): Shape<T[]> =>
  (value): value is T[] =>
    Array.isArray(value) && value.every(item);

/** An object with any keys. */
export const table =
  <T>(entry: Shape<T>): Shape<Record<string, T>> =>
  (value): value is Record<string, T> =>
    isObject(value) && Object.values(value).every(entry);

/** An object with these fields. It may have others, which a later release has added. */
export function fields<T>(shapes: { [K in keyof T]: Shape<T[K]> }): Shape<T> {
  const names = Object.keys(shapes);
  return (value): value is T => isObject(value) && names.every((name) => shapes[name as keyof T](value[name]));
}

/** An object whose inside is never read, or is guarded by a checksum. */
export const anyObject = <T>(value: unknown): value is T => isObject(value);
