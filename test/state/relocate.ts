import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect } from "vitest";
import { fingerprint } from "../../src/base/fingerprint.js";
import { ROOT } from "../support/sandbox.js";

export const FIXTURE = join(ROOT, "fixtures", "state-v1");
export const STATE = "home/.local/state/hookrun";
/** Where the fixture was written. Nothing is read or written there. */
const ORIGIN = "/tmp/hookrun-state-v1";

/**
 * Copies the fixture into a folder, as if version 1 had written it there. Its records hold paths, and keys that are
 * derived from paths, so those are derived again here by the rules of version 1. Nothing else in them changes.
 */
export function relocateFixture(base) {
  cpSync(FIXTURE, base, { recursive: true });
  const [oldNames, newNames] = [namesAt(ORIGIN), namesAt(base)];
  const files = readdirSync(join(base, STATE), { recursive: true }).map((name) => join(base, STATE, name));
  for (const file of files.filter((path) => statSync(path).isFile())) {
    const before = readFileSync(file, "utf8");
    const after = oldNames.reduce((text, name, at) => text.replaceAll(name, () => newNames[at]), before);
    writeFileSync(file, after);
    if (!file.endsWith(".json")) continue;
    expect(basename(file)).toBe(fileNameOf(before));
    renameSync(file, join(dirname(file), fileNameOf(after)));
  }
}

const fileNameOf = (record) => `${fingerprint(JSON.parse(record).key)}.json`;

/** All that stands in the records and depends on their folder: its path, the global hooks' keys, and one cache key. */
function namesAt(base) {
  const [layer, project] = [join(base, "home/.config/hookrun"), join(base, "project")];
  const accepted = join(FIXTURE, STATE, "accepted", `${fingerprint(join(ORIGIN, "home/.config/hookrun"))}.json`);
  const { hooks } = JSON.parse(readFileSync(accepted, "utf8")).data.compiled;
  const keys = new Map(hooks.map(({ id, signature, event }) => [id, fingerprint(layer + signature + event)]));
  const cacheKey = createHash("sha256").update(JSON.stringify([keys.get("wiki"), project, project]));
  return [base, ...keys.values(), cacheKey.digest("hex")];
}
