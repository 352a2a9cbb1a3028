import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { packagePath } from "../../../base/package.js";
import { appendHooks, type ConfigTarget } from "../../../config/edit/add-hooks.js";
import { copySchemas } from "../../../config/edit/schemas.js";
import { loadConfig } from "../../../config/load.js";
import { statsOf } from "../../../paths/stats.js";
import { HookrunError } from "../../../protocol/errors.js";
import type { Edit } from "../../../user-files/edit.js";
import { currentLocation, userStore } from "../../location.js";
import type { Recipe } from "./catalogue.js";
import { upgradeGuard } from "./upgrade.js";

export interface Installation {
  recipe: Recipe;
  hooks: "added" | "upgraded" | "present";
  /** The scripts and cases that were copied. */
  files: string[];
}

/** Adds a recipe to an edit. The config comes last, so that no hook is ever without its script. */
export async function addRecipe(
  edit: Edit,
  recipe: Recipe,
  target: ConfigTarget,
  upgrade = false,
): Promise<Installation> {
  const source = (path: string) => readFileSync(packagePath("recipes", recipe.name, path), "utf8");
  const scripts = recipe.scripts.map((path) => [join(target.folder, "recipes", basename(path)), source(path)] as const);
  const header = "# yaml-language-server: $schema=../schemas/test.schema.json\n";
  const cases = [join(target.folder, "tests", `${recipe.name}.yaml`), header + source("cases.yaml")] as const;
  const copies = [...scripts, cases].filter(([path]) => !statsOf(path) && edit.read(path) === undefined);
  for (const [path, text] of copies) edit.write(path, text);
  copySchemas(edit, target.folder, "test");
  const files = copies.map(([path]) => path);
  if (upgrade && (await upgradeGuard(edit, target, recipe.name))) return { recipe, hooks: "upgraded", files };

  const taken = await idsIn(target);
  const missing = Object.entries(recipe.hooks).map(
    ([event, hooks]) => [event, hooks.filter(({ id }) => !taken.includes(String(id)))] as const,
  );
  if (missing.every(([, hooks]) => hooks.length === 0)) return { recipe, hooks: "present", files };
  // Adding a recipe approves its scripts, so a different file that is already at such a path must be refused.
  const [foreign] = scripts.find(([path, text]) => statsOf(path) && edit.read(path) !== text) ?? [];
  if (foreign)
    throw new HookrunError(
      "config",
      `${foreign} exists, and is not the recipe's. Move it away, and add the recipe again.`,
    );
  const folder = target.scope === "global" ? "${HOOKRUN_CONFIG_DIR}/recipes" : ".hookrun/recipes";
  const hooks = JSON.stringify(Object.fromEntries(missing)).replaceAll("{{scripts}}", () => folder);
  await appendHooks(edit, target, JSON.parse(hooks) as Recipe["hooks"]);
  return { recipe, hooks: "added", files };
}

/** The ids as the file has them, before a duplicate of another layer's gets its suffix. */
async function idsIn({ file }: ConfigTarget): Promise<string[]> {
  if (!existsSync(file)) return [];
  return (await loadConfig(currentLocation({ config: file }), userStore(true))).hooks.map(({ id }) => id);
}
