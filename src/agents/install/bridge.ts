import { readFileSync } from "node:fs";
import { packagePath } from "../../protocol/build.js";
import { deadlineOf, launcher, MISSING } from "./entries.js";
import type { Install } from "./setup.js";

export const GENERATED = "Written by `hookrun install`, which overwrites it. `hookrun uninstall` removes it.";

/** The source of a bridge as one file: the shared client with this install's facts, then the host's part. */
export function bridgeSource({ adapter, scope }: Install, deadline = deadlineOf({})): string {
  const wires = Object.entries(adapter.wires);
  const limited = wires.filter(([, wire]) => wire.limitSeconds !== undefined);
  const facts = {
    agent: adapter.name,
    entry: scope,
    launcher: scope === "user" ? launcher() : undefined,
    deadlines: { "*": deadline, ...Object.fromEntries(limited.map(([native, wire]) => [native, deadlineOf(wire)])) },
    customEvents: wires.filter(([, { event }]) => event === undefined).map(([native]) => native),
    missing: MISSING,
  };
  const read = (name: string) => readFileSync(packagePath("bridges", `${name}.js`), "utf8");
  const client = read("client")
    .replace(/^export /gm, "")
    .replace("INSTALL = {}", () => `INSTALL = ${JSON.stringify(facts, null, 2)}`);
  return `// ${GENERATED}\n${client}${read(adapter.name).replace(/^import .*\n/, "")}`;
}
