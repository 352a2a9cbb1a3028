import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { codeOf, messageOf } from "../base/errors.js";
import { checksum, fingerprint, randomId } from "../base/fingerprint.js";
import { objectOf, tryParse } from "../base/json.js";
import { isTooDeep, LIMITS } from "../protocol/limits.js";
import type { Area } from "./areas.js";
import { lockOf, replaceLocked } from "./lock.js";
import { fields, list, text, type Shape } from "./shape.js";

/**
 * One kind of record, kept as `AREA/FINGERPRINT.json`. A change to `T` that old records do not fit needs a new version.
 */
export interface Format<T> {
  readonly area: Area;
  readonly version: number;
  /** A record of any other shape is damaged. */
  readonly shape: Shape<T>;
  /** A field that is too intricate for a shape. It is stored with a checksum, and is damaged if that does not fit. */
  readonly checksummed?: keyof T & string;
}

const INDEX: Format<{ names: string; keys: string[] }> = {
  area: "indexes",
  version: 1,
  shape: fields({ names: text, keys: list(text) }),
};

/** A record may hold an answer or a config, each nested to the limit. Far deeper, it could not be written again. */
const MAX_DEPTH = 2 * LIMITS.depth;

/**
 * Small JSON records by key, private to the user. Writes are atomic, and `update` is safe among processes.
 * No method throws: state that is damaged or cannot be written reads as absent, and is noted in `problems`.
 */
export class Store {
  readonly problems = new Set<string>();
  /** The files of the damaged records that were met. */
  readonly damaged = new Set<string>();
  /** The deadline of the call that uses this store, on the monotonic clock. It bounds each wait for a lock. */
  deadlineAt = Infinity;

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

  isLocked<T>(format: Format<T>, key: string): boolean {
    return existsSync(lockOf(this.fileOf(format, key)));
  }

  /** The bytes that a record takes, or undefined if there is none. */
  sizeOf<T>(format: Format<T>, key: string): number | undefined {
    return this.attempt(() => statSync(this.fileOf(format, key), { throwIfNoEntry: false })?.size);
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
    return this.change(() => replaceLocked(this.fileOf(format, key), next, this.deadlineAt));
  }

  remove<T>(format: Format<T>, key: string): boolean {
    return this.change(() => rmSync(this.fileOf(format, key), { force: true }));
  }

  clear<T>(format: Format<T>): boolean {
    return this.change(() => rmSync(this.folderOf(format.area), { recursive: true, force: true }));
  }

  /** Writes a file below the state folder, atomically. */
  writeFile(file: string, content: string): boolean {
    return this.change(() => {
      const draft = `${file}.${randomId()}.tmp`;
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, content, { mode: 0o600 });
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

  private attempt<R>(action: () => R, fileToRead?: string): R | undefined {
    try {
      return action();
    } catch (error) {
      const cause = codeOf(error) ?? messageOf(error);
      this.problems.add(fileToRead ? `${fileToRead} cannot be read: ${cause}` : cause);
      return undefined;
    }
  }

  private load<T>(format: Format<T>, file: string): { key: string; data: T } | undefined {
    const json = this.attempt(() => readFileSync(file, "utf8"), file);
    if (json === undefined) return undefined;
    const stored = objectOf(tryParse(json));
    const { version, key, data } = stored;
    if (typeof version === "number" && version > format.version) {
      this.problems.add(`${file} is from a newer hookrun`);
      return undefined;
    }
    const fits = version === format.version && text(key) && !isTooDeep(stored, MAX_DEPTH) && format.shape(data);
    if (fits && (stored.checksum === undefined || stored.checksum === checksumOf(format, data))) return { key, data };
    this.damaged.add(file);
    this.problems.add(`${file} is damaged`);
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

const checksumOf = <T>({ checksummed }: Format<T>, data: T): string | undefined =>
  checksummed && checksum(JSON.stringify([data[checksummed]]));

const encode = <T>(format: Format<T>, key: string, data: T): string =>
  JSON.stringify({ version: format.version, key, data, checksum: checksumOf(format, data) });
