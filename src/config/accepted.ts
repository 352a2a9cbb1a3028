import { buildId } from "../protocol/build.js";
import type { Format, Store } from "../state/store.js";
import type { Problem } from "./problem.js";
import { readTextFile } from "./read.js";
import type { Compiled } from "./spec.js";

/** One version of a config file. */
export interface Version {
  file: string;
  text: string;
  compiled: Compiled;
}

/**
 * The version last in force at a place. `file` and `text` are the lasting format. `compiled` spares the next call
 * from loading a parser, and is used only by the build that made it.
 */
const ACCEPTED: Format<Version & { build: string }> = { area: "accepted", version: 1, required: ["file", "text"] };

/** The versions of the config at one place: the one on disk, and the last one that was in force. */
export class Versions {
  private readonly kept;

  constructor(
    private readonly store: Store,
    private readonly key: string,
  ) {
    this.kept = store.read(ACCEPTED, key);
  }

  async onDisk(file: string): Promise<Version | { problem: Problem }> {
    const read = readTextFile(file);
    return "text" in read ? this.of(file, read.text) : { problem: { severity: "error", message: read.problem } };
  }

  async lastAccepted(): Promise<Version | undefined> {
    const version = this.kept && (await this.of(this.kept.file, this.kept.text));
    return version && "compiled" in version ? version : undefined;
  }

  async of(file: string, text: string): Promise<Version | { problem: Problem }> {
    if (this.kept?.text === text && this.kept.file === file && this.kept.build === buildId()) return this.kept;
    const compiled = await (await import("./compile.js")).compile(file, text);
    return "problem" in compiled ? compiled : { file, text, compiled };
  }

  accept(version: Version): void {
    if (version !== this.kept) this.store.write(ACCEPTED, this.key, { ...version, build: buildId() });
  }
}
