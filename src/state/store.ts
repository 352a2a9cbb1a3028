import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { codeOf, messageOf } from "../base/errors.js";
import { fingerprint, randomId } from "../base/fingerprint.js";
import { isObject, tryParse } from "../base/json.js";
import type { Area } from "./areas.js";
import { replaceLocked } from "./lock.js";

/**
 * One kind of record, kept as `AREA/FINGERPRINT.json`. A change to `T` that old records do not fit needs a new version.
 */
export interface Format<T> {
  readonly area: Area;
  readonly version: number;
  /** A record that lacks one of these is damaged. */
  readonly required?: readonly (keyof T & string)[];
  /** This is never set. It only ties the format to the type of its records. */
  readonly record?: T;
}

const INDEX: Format<{ names: string; keys: string[] }> = { area: "indexes", version: 1, required: ["names", "keys"] };

/**
 * Small JSON records by key, private to the user. Writes are atomic, and `update` is safe among processes.
 * No method throws: state that is damaged or cannot be written reads as absent, and is noted in `problems`.
 */
export class Store {
  readonly problems = new Set<string>();

  /** A read-only store reads as usual, but writes nothing and reports each write as not kept. */
  constructor(
    readonly folder: string,
    readonly readOnly = false,
  ) {}

  folderOf(area: Area): string {
    return `${this.folder}${sep}${area}`;
  }

  has<T>(format: Format<T>, key: string): boolean {
    return existsSync(this.fileOf(format, key));
  }

  read<T>(format: Format<T>, key: string): T | undefined {
    const stored = this.has(format, key) ? this.load(format, this.fileOf(format, key)) : undefined;
    return stored?.key === key ? stored.data : undefined;
  }

  /** Every record of a format. */
  list<T>(format: Format<T>): { key: string; data: T }[] {
    return this.namesOf(format).flatMap((name) => this.load(format, join(this.folderOf(format.area), name)) ?? []);
  }

  /**
   * The keys of a format's records, other than the `known` ones. A file's name is a fingerprint of its key, so an index
   * spares reading each file, and holds for as long as the names are the same.
   */
  otherKeys<T>(format: Format<T>, known: readonly string[]): string[] {
    const names = this.namesOf(format);
    if (names.every((name) => known.some((key) => name === nameOf(key)))) return [];
    let index = this.read(INDEX, format.area);
    if (index?.names !== names.join()) {
      index = { names: names.join(), keys: this.list(format).map(({ key }) => key) };
      if (index.keys.length === names.length) this.write(INDEX, format.area, index);
    }
    return index.keys.filter((key) => !known.includes(key));
  }

  /** The last writer wins. Returns whether the record was kept. */
  write<T>(format: Format<T>, key: string, data: T): boolean {
    return this.writeFile(this.fileOf(format, key), encode(format, key, data));
  }

  /** Replaces a record by a function of it, which may be called more than once. Returns whether it was kept. */
  update<T>(format: Format<T>, key: string, change: (current: T | undefined) => T): boolean {
    const next = () => encode(format, key, change(this.read(format, key)));
    return this.change(() => replaceLocked(this.fileOf(format, key), next));
  }

  remove<T>(format: Format<T>, key: string): boolean {
    return this.change(() => rmSync(this.fileOf(format, key), { force: true }));
  }

  clear<T>(format: Format<T>): boolean {
    return this.change(() => rmSync(this.folderOf(format.area), { recursive: true, force: true }));
  }

  /** Writes a file below the state folder, atomically. */
  writeFile(file: string, text: string): boolean {
    return this.change(() => {
      const draft = `${file}.${randomId()}.tmp`;
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, text, { mode: 0o600 });
        renameSync(draft, file);
      } catch (error) {
        rmSync(draft, { force: true });
        throw error;
      }
    });
  }

  /** Runs something that alters the state folder, unless the store is read-only. Returns whether it worked. */
  change(action: () => void): boolean {
    return !this.readOnly && this.attempt(() => (action(), true)) === true;
  }

  private attempt<R>(action: () => R): R | undefined {
    try {
      return action();
    } catch (error) {
      this.problems.add(codeOf(error) ?? messageOf(error));
      return undefined;
    }
  }

  private load<T>(format: Format<T>, file: string): { key: string; data: T } | undefined {
    const text = this.attempt(() => readFileSync(file, "utf8"));
    if (text === undefined) return undefined;
    const stored = tryParse(text);
    if (
      isObject(stored) &&
      stored.version === format.version &&
      typeof stored.key === "string" &&
      isObject(stored.data) &&
      (format.required ?? []).every((field) => field in (stored.data as object))
    ) {
      return { key: stored.key, data: stored.data as T };
    }
    const newer = isObject(stored) && Number(stored.version) > format.version;
    this.problems.add(`a record in ${format.area}/ is ${newer ? "from a newer hookrun" : "damaged"}`);
    return undefined;
  }

  private namesOf<T>(format: Format<T>): string[] {
    const folder = this.folderOf(format.area);
    const names = existsSync(folder) ? (this.attempt(() => readdirSync(folder)) ?? []) : [];
    return names.filter((name) => name.endsWith(".json"));
  }

  private fileOf<T>(format: Format<T>, key: string): string {
    return `${this.folderOf(format.area)}/${nameOf(key)}`;
  }
}

const nameOf = (key: string): string => `${fingerprint(key)}.json`;

const encode = <T>({ version }: Format<T>, key: string, data: T): string => JSON.stringify({ version, key, data });
