import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../../../base/errors.js";
import { packagePath } from "../../../base/package.js";
import { saveConfig, withHooks, type ConfigTarget } from "../../../config/edit/add-hooks.js";
import { copySchemas } from "../../../config/edit/schemas.js";
import { loadConfig } from "../../../config/load.js";
import { HookrunError } from "../../../protocol/errors.js";
import { currentLocation, userStore } from "../../location.js";
import type { Recipe } from "./catalogue.js";

/** What adding a recipe would write. Preparing it changes nothing, and refuses what could not be finished. */
export interface Installation {
  /** The new text of the config. Absent if it has the recipe's hooks already. */
  config?: string;
  files: Map<string, string>;
}

export async function prepare(recipe: Recipe, target: ConfigTarget): Promise<Installation> {
  const source = (path: string) => readFileSync(packagePath("recipes", recipe.name, path), "utf8");
  const scripts = recipe.scripts.map((path) => [join(target.folder, "recipes", basename(path)), source(path)] as const);
  const header = "# yaml-language-server: $schema=../schemas/test.schema.json\n";
  const cases = [join(target.folder, "tests", `${recipe.name}.yaml`), header + source("cases.yaml")] as const;
  const files = new Map([...scripts, cases].filter(([path]) => !existsSync(path)));

  const taken = await idsIn(target);
  const missing = Object.entries(recipe.hooks).map(
    ([event, hooks]) => [event, hooks.filter(({ id }) => !taken.includes(String(id)))] as const,
  );
  if (missing.every(([, hooks]) => hooks.length === 0)) return { files };
  // Adding a recipe approves its scripts, so a different file that is already at such a path must be refused.
  const [foreign] = scripts.find(([path, text]) => existsSync(path) && readFileSync(path, "utf8") !== text) ?? [];
  if (foreign)
    throw new HookrunError(
      "config",
      `${foreign} exists, and is not the recipe's. Move it away, and add the recipe again.`,
    );
  const folder = target.scope === "global" ? "${HOOKRUN_CONFIG_DIR}/recipes" : ".hookrun/recipes";
  const hooks = JSON.stringify(Object.fromEntries(missing)).replaceAll("{{scripts}}", () => folder);
  return { files, config: await withHooks(target.file, JSON.parse(hooks) as Recipe["hooks"]) };
}

/** The config comes last, so that no hook is ever without its script. */
export function install({ config, files }: Installation, target: ConfigTarget): void {
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: "wx" });
    }
    copySchemas(target.folder, "test");
  } catch (error) {
    throw new HookrunError("config", `${target.folder} cannot be written (${codeOf(error)}).`);
  }
  if (config !== undefined) saveConfig(target, config);
}

/** The ids as the file has them, before a duplicate of another layer's gets its suffix. */
async function idsIn({ file }: ConfigTarget): Promise<string[]> {
  if (!existsSync(file)) return [];
  return (await loadConfig(currentLocation({ config: file }), userStore(true))).hooks.map(({ id }) => id);
}
