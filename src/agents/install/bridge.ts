import { readFileSync } from "node:fs";
import { packagePath } from "../../base/package.js";
import { deadlineSecondsOf, launcher, MISSING_NOTICE } from "./entries.js";
import type { Install } from "./setup.js";

export const GENERATED_MARK = "Written by `hookrun install`, which overwrites it. `hookrun uninstall` removes it.";

/** These files of bridges/ share one scope with the agent's own, so no two may declare the same name. */
const SHARED_PARTS = ["client", "program", "server"];

/** The source of a bridge as one file: the shared client with this install's settings, then the agent's own part. */
export function bridgeSource({ adapter, scope }: Install, deadline = deadlineSecondsOf({})): string {
  const events = Object.entries(adapter.events);
  const limited = events.filter(([, agentEvent]) => agentEvent.limitSeconds !== undefined);
  const settings = {
    agent: adapter.name,
    entry: scope,
    launcher: scope === "user" ? launcher() : undefined,
    deadlines: {
      "*": deadline,
      ...Object.fromEntries(limited.map(([native, agentEvent]) => [native, deadlineSecondsOf(agentEvent)])),
    },
    customEvents: events.filter(([, { event }]) => event === undefined).map(([native]) => native),
    missing: MISSING_NOTICE,
  };
  const read = (name: string) => readFileSync(packagePath("bridges", `${name}.js`), "utf8");
  const shared = SHARED_PARTS.map(read)
    .join("\n")
    .replace(/^export /gm, "")
    .replace("INSTALL = {}", () => `INSTALL = ${JSON.stringify(settings, null, 2)}`);
  const source = `${shared}\n${read(adapter.name)}`;
  const nodeImports = new Set(source.match(/^import .* from "node:.*\n/gm));
  return `// ${GENERATED_MARK}\n${[...nodeImports].join("")}${source.replace(/^import .*\n/gm, "")}`;
}

/** Whether two versions of a bridge differ only in their code, and so call the same hookrun on the same events. */
export function isSameInstall(before = "", after = ""): boolean {
  const [installed, current] = [before, after].map((source) => /INSTALL = \{\n[^]*?\n\}/.exec(source)?.[0]);
  return installed !== undefined && installed === current;
}
