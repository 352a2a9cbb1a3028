import { escapeLine } from "../../../base/text.js";
import { targetOf } from "../../../config/edit/add-hooks.js";
import { editKeepingTrust } from "../../keep-trust.js";
import { currentLocation, userStore } from "../../location.js";
import { printJson, shortPath, style } from "../../terminal/style.js";
import { table, wrap } from "../../terminal/table.js";
import { allRecipes, recipeNamed } from "./catalogue.js";
import { install, prepare } from "./install.js";
import { UPGRADE_NOTE, upgradeCases, withBuiltInGuard } from "./upgrade.js";

export interface AddOptions {
  global?: boolean;
  upgrade?: boolean;
  json?: boolean;
}

export async function addRecipes(names: string[], { global, upgrade, json }: AddOptions): Promise<void> {
  if (names.length === 0) return showCatalogue(json);
  const recipes = [...new Set(names)].map(recipeNamed);
  const target = targetOf(global ? "global" : "workspace", currentLocation(), userStore(true));
  const results = [];
  let inForce = true;
  for (const recipe of recipes) {
    const upgraded = upgrade ? await withBuiltInGuard(target.file, recipe.name) : undefined;
    const installation = { ...(await prepare(recipe, target)), ...(upgraded && { config: upgraded }) };
    inForce = await editKeepingTrust(target, () => install(installation, target));
    if (upgraded) upgradeCases(target, recipe.name);
    const [added, files] = [installation.config !== undefined, [...installation.files.keys()]];
    results.push({ name: recipe.name, added, files, note: recipe.note });
    if (json) continue;
    const heading = `${style.bold(recipe.name)} is ${upgraded ? "upgraded in" : added ? "added to" : "already in"}`;
    const lines = [
      ...files.map((file) => style.dim(escapeLine(shortPath(file)))),
      ...(added ? [upgraded ? UPGRADE_NOTE : recipe.note] : []),
    ];
    console.log(wrap(`${heading} ${escapeLine(shortPath(target.file))}.`));
    console.log(lines.map((line) => `${wrap(line, 2)}\n`).join(""));
  }
  if (json) return printJson({ file: target.file, scope: target.scope, in_force: inForce, recipes: results });
  const pending = "Not in force yet: this workspace holds something else that you have not approved.";
  const next = `\`hookrun test${global ? " --global" : ""}\` runs the cases.`;
  console.log(wrap(inForce ? next : `${style.yellow(pending)} Review it with \`hookrun trust\`.`));
}

function showCatalogue(json?: boolean): void {
  const recipes = allRecipes().map(({ name, summary }) => ({ name, summary }));
  if (json) return printJson({ recipes });
  console.log(table(recipes.map(({ name, summary }) => [style.cyan(name), summary])));
  console.log(`\n${wrap("`hookrun add RECIPE` adds one to this project; with --global, to every project.")}`);
}
