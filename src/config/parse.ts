import { basename, dirname, extname } from "node:path";
import { isObject } from "../protocol/json.js";
import type { Path, Position, Problem } from "./problem.js";

export interface Document {
  data: unknown;
  /** Loads what finds the line of a path, or of the nearest part of it that exists. */
  locator(): Promise<(path: Path) => Position | undefined>;
}

export type Parsed = Document | { problem: Problem };

/** Parses a config by its name. A name with no extension of ours is JSON5 if it starts like it, else YAML. */
export async function parseConfig(file: string, text: string): Promise<Parsed> {
  const extension = extname(file).toLowerCase();
  const isJson = extension.startsWith(".json") || (!/^\.ya?ml$/.test(extension) && /^\s*(\{|\/[/*])/.test(text));
  const parsed = isJson
    ? (await import("./parse-json5.js")).parseJson5(text)
    : (await import("./parse-yaml.js")).parseYaml(text);
  if ("problem" in parsed) return parsed;
  if (isPluginManifest(file)) return { ...parsed, data: inlineHooks(parsed.data) };
  if (basename(file) !== "package.json") return parsed;
  return {
    data: isObject(parsed.data) ? parsed.data.hookrun : undefined,
    locator: () => parsed.locator().then((locate) => (path) => locate(["hookrun", ...path])),
  };
}

const isPluginManifest = (file: string): boolean =>
  basename(dirname(file)) === ".claude-plugin" && basename(file) === "plugin.json";

/** A Claude Code manifest's `hooks` holds paths, events, or a whole hooks file. Its other keys are not for hookrun. */
function inlineHooks(manifest: unknown): unknown {
  const sections = isObject(manifest) ? [manifest.hooks].flat().filter(isObject) : [];
  const hooks = new Map<string, unknown[]>();
  for (const section of sections) {
    for (const [event, groups] of Object.entries(isObject(section.hooks) ? section.hooks : section))
      hooks.set(event, (hooks.get(event) ?? []).concat(groups));
  }
  return { hooks: Object.fromEntries(hooks) };
}
