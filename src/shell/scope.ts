import type { Function as FunctionNode } from "unbash";
import { unknown } from "./word.js";

/** The elements of a variable (a scalar has one, and an unset one none), or a function. Undefined is not known. */
export type Value = readonly string[] | FunctionNode | undefined;

/** By name, each value that it may have. */
export type Changes = ReadonlyMap<string, readonly Value[]>;

/** The other state of a shell is kept under names that no variable can have. */
export const FOLDER = "(folder)";
export const EXITED = "(exited)";
export const FOLDER_STACK = "(folder stack)";
export const functionKey = (name: string): string => `(function) ${name}`;
export const aliasKey = (name: string): string => `(alias) ${name}`;
const exportKey = (name: string): string => `(export) ${name}`;

const MAX_ALTERNATIVES = 8;

/**
 * What a shell knows at one point of a command. After a branch, a name has every value that it may have. A child holds
 * only its own changes, so making one costs nothing.
 */
export class Scope {
  readonly changes = new Map<string, readonly Value[]>();

  constructor(
    private readonly parent?: Scope,
    /** It is a new process, which sees only what was exported. */
    private readonly isProcess = false,
  ) {}

  child(): Scope {
    return new Scope(this);
  }

  newProcess(): Scope {
    return new Scope(this, true);
  }

  alternatives(name: string): readonly Value[] {
    const own = this.changes.get(name);
    if (own) return own;
    const inherited = !this.isProcess || name === FOLDER || this.parent?.isExported(name);
    return (inherited && this.parent?.alternatives(name)) || [undefined];
  }

  set(name: string, ...alternatives: Value[]): void {
    this.changes.set(name, limited(name, alternatives));
  }

  export(name: string): void {
    this.set(exportKey(name), []);
  }

  isExported(name: string): boolean {
    return this.changes.has(exportKey(name)) || (this.parent?.isExported(name) ?? false);
  }

  /** Takes on the changes of whichever one of several branches ran. */
  either(branches: readonly Changes[]): void {
    const changed = new Map<string, { values: Value[]; branches: number }>();
    for (const branch of branches) {
      for (const [name, values] of branch) {
        const entry = changed.get(name) ?? { values: [], branches: 0 };
        changed.set(name, { values: limited(name, [...entry.values, ...values]), branches: entry.branches + 1 });
      }
    }
    for (const [name, entry] of changed)
      this.set(name, ...(entry.branches < branches.length ? this.alternatives(name) : []), ...entry.values);
  }

  /** All that changed between an enclosing scope and this one. */
  changesSince(outer: Scope): Changes {
    if (this === outer || !this.parent) return new Map();
    return new Map([...this.parent.changesSince(outer), ...this.changes]);
  }
}

export const NO_CHANGES: Changes = new Map();

export const isElements = (value: Value): value is readonly string[] => Array.isArray(value);

export const sameValue = (a: Value, b: Value): boolean =>
  a === b || (isElements(a) && isElements(b) && a.length === b.length && a.every((item, at) => item === b[at]));

/** Values beyond the limit are replaced by an unknown one, so that they are never just dropped. */
function limited(name: string, values: Value[]): Value[] {
  const distinct: Value[] = [];
  for (const value of values) {
    if (distinct.some((other) => sameValue(other, value))) continue;
    if (distinct.length === MAX_ALTERNATIVES) return [...distinct.slice(0, -1), [unknown(`$${name}`)]];
    distinct.push(value);
  }
  return distinct;
}
