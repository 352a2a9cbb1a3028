import { dirname, isAbsolute, join } from "node:path";
import { ancestry } from "../../config/find/repository.js";
import type { Config } from "../../config/load.js";
import { foldersHolding } from "../../paths/folders-holding.js";
import { partBelow } from "../../paths/names.js";
import type { InputPayload } from "../../protocol/payload.js";
import { isFolder } from "../../shell/paths.js";
import type { Reading } from "../../shell/reading.js";
import type { Call } from "../call.js";
import { withReading } from "../filters/reading.js";
import { completePayload } from "../complete-payload.js";

interface Known {
  config: Config;
  /** The identities of the trusted workspaces that are not among the config's layers. */
  trusted: readonly string[];
}

/** The real folders in which a tool call runs a command or touches a file. */
export async function foldersOfEffects(call: Call, input: InputPayload, { config, trusted }: Known): Promise<string[]> {
  const { settings, projectDir } = config;
  const payload = completePayload(input, call, { host: call.request.host, sequence: 0, projectDir });
  let places: Places;
  try {
    places = withReading({ settings, timeoutMs: settings.defaultTimeoutMs }, payload, call, placesOf);
  } catch {
    // A command that cannot be read may touch anything below its folder.
    places = { paths: [], trees: [payload.cwd] };
  }
  const rootsInTrees = [...new Set(places.trees)].filter(isFolder).flatMap((tree) => rootsWithin(tree, trusted));
  const folders = await Promise.all([...new Set([...places.paths, ...rootsInTrees])].map(foldersHolding));
  return [...new Set(folders.flat())];
}

interface Places {
  paths: string[];
  /** Paths that are touched with all that is below them. */
  trees: string[];
}

function placesOf({ commands, accesses }: Reading): Places {
  const local = accesses.filter(({ remote, path }) => !remote && isAbsolute(path));
  const folders = commands.filter(({ remote, cwd }) => !remote && isAbsolute(cwd)).map(({ cwd }) => cwd);
  return {
    paths: [...folders, ...local.map(({ path }) => path)],
    trees: local.flatMap(({ path, tree }) => {
      const wildcard = path.indexOf("*");
      if (wildcard < 0) return tree ? path : [];
      return tree || path.includes("**") ? dirname(path.slice(0, wildcard + 1)) : [];
    }),
  };
}

/** Trust is recorded for the main checkout, so in a worktree each root is given as the same folder there. */
function rootsWithin(tree: string, trusted: readonly string[]): string[] {
  const { path = tree, identity = tree } = ancestry(tree).at(-1) ?? {};
  return trusted.flatMap((root) => partBelow(identity, root) ?? []).map((below) => join(path, below));
}
