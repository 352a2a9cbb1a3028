import { sameJson } from "../../base/json.js";
import { buildId } from "../../base/package.js";
import { Store, type Format } from "../../state/store.js";

/** The versions of a config or a plugin that could be in force. */
interface Candidates<Version> {
  onDisk: Version | undefined;
  lastAccepted: Version | undefined;
  /** Those that the user has approved, oldest first. */
  approved: readonly Version[];
}

/**
 * The rule for configs and plugins alike: the version on disk is in force if it can be; else the one that was in force
 * last; else the one approved last. `load` gives undefined for a version that is not approved or does not parse.
 */
export async function loadVersionInForce<Version, Loaded>(
  { onDisk, lastAccepted, approved }: Candidates<Version>,
  load: (version: Version) => Promise<Loaded | undefined>,
): Promise<Loaded | undefined> {
  const tried: Version[] = [];
  for (const version of [onDisk, lastAccepted, ...approved.toReversed()]) {
    if (version === undefined || tried.some((other) => sameJson(other, version))) continue;
    tried.push(version);
    const loaded = await load(version);
    if (loaded) return loaded;
  }
  return undefined;
}

/**
 * How the last accepted version is stored. The fields of `Version` are the lasting format. `compiled` spares the next
 * call from loading a parser, and is used only by the build that made it.
 */
export type AcceptedFormat<Version, Compiled> = Format<Version & { build: string; compiled: Compiled }>;

/** The version of one config or plugin that was last in force, and what it compiled to. */
export class LastAccepted<Version extends object, Compiled> {
  readonly version: (Version & { build: string; compiled: Compiled }) | undefined;

  constructor(
    private readonly store: Store,
    private readonly format: AcceptedFormat<Version, Compiled>,
    private readonly key: string,
  ) {
    this.version = store.read(format, key);
  }

  /** What a version compiles to, if it is the accepted one and this build compiled it. */
  compiledFrom(version: Version): Compiled | undefined {
    const accepted = this.version;
    if (accepted?.build !== buildId()) return undefined;
    const fields = Object.keys(version) as (keyof Version)[];
    return fields.every((field) => sameJson(accepted[field], version[field])) ? accepted.compiled : undefined;
  }

  accept(version: Version, compiled: Compiled): void {
    if (compiled !== this.version?.compiled)
      this.store.write(this.format, this.key, { ...version, compiled, build: buildId() });
  }
}
