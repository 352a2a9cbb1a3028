import { basename, dirname, extname } from "node:path";
import { isObject, objectOf } from "../../base/json.js";
import { isTooDeep } from "../../protocol/limits.js";
import { readAsTyped } from "./as-typed.js";
import type { ParseResult } from "./document.js";

/** A file with neither a JSON nor a YAML extension is JSON5 if it starts like it, and otherwise YAML. */
export function isJsonConfig(file: string, text: string): boolean {
  const extension = extname(file).toLowerCase();
  return extension.startsWith(".json") || (!/^\.ya?ml$/.test(extension) && /^\s*(\{|\/[/*])/.test(text));
}

/** Parses a config in the format that its name and text tell. */
export async function parseConfig(file: string, text: string): Promise<ParseResult> {
  const isJson = isJsonConfig(file, text);
  const parsed = isJson ? (await import("./json5.js")).parseJson5(text) : (await import("./yaml.js")).parseYaml(text);
  if ("problem" in parsed) return parsed;
  const isPackage = basename(file) === "package.json";
  const configIn = (data: unknown) =>
    isPluginManifest(file) ? inlineHooks(data) : isPackage ? objectOf(data).hookrun : data;
  const tree = configIn(parsed.tree);
  if (isTooDeep(tree)) return { problem: { severity: "error", line: 1, message: "is nested too deeply." } };
  return {
    ...readAsTyped(tree, !isJson),
    formerData: configIn(parsed.formerData),
    locator() {
      const locate = parsed.locator();
      return (path) => locate(isPackage ? ["hookrun", ...path] : path);
    },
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
