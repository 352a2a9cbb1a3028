import { escapeLine } from "../../../base/text.js";
import { targetOf } from "../../../config/edit/add-hooks.js";
import { editFiles } from "../../../user-files/edit.js";
import { commitKeepingTrust } from "../../keep-trust.js";
import { currentLocation, userStore } from "../../location.js";
import { printJson, shortPath, style } from "../../terminal/style.js";
import { table, wrap } from "../../terminal/table.js";
import { allRecipes, recipeNamed } from "./catalogue.js";
import { addRecipe, type Installation } from "./install.js";
import { UPGRADE_NOTE } from "./upgrade.js";

export interface AddOptions {
  global?: boolean;
  upgrade?: boolean;
  json?: boolean;
}

export async function addRecipes(names: string[], { global, upgrade, json }: AddOptions): Promise<void> {
  if (names.length === 0) return showCatalogue(json);
  const recipes = [...new Set(names)].map(recipeNamed);
  const { target, installations, inForce } = await editFiles(userStore(), async (edit) => {
    const target = targetOf(global ? "global" : "workspace", currentLocation(), userStore(true));
    const installations: Installation[] = [];
    for (const recipe of recipes) installations.push(await addRecipe(edit, recipe, target, upgrade));
    return { target, installations, inForce: await commitKeepingTrust(edit, target) };
  });
  if (json)
    return printJson({
      file: target.file,
      scope: target.scope,
      in_force: inForce,
      recipes: installations.map(installationJson),
    });
  for (const installation of installations) showInstallation(installation, target.file);
  const pending = "Not in force yet: this workspace holds something else that you have not approved.";
  const next = `\`hookrun test${global ? " --global" : ""}\` runs the cases.`;
  console.log(wrap(inForce ? next : `${style.yellow(pending)} Review it with \`hookrun trust\`.`));
}

const installationJson = ({ recipe: { name, note }, hooks, files }: Installation): object => ({
  name,
  added: hooks !== "present",
  files,
  note,
});

function showInstallation({ recipe, hooks, files }: Installation, config: string): void {
  const verb = { added: "added to", upgraded: "upgraded in", present: "already in" }[hooks];
  const notes = { added: [recipe.note], upgraded: [UPGRADE_NOTE], present: [] }[hooks];
  const lines = [...files.map((file) => style.dim(escapeLine(shortPath(file)))), ...notes];
  console.log(wrap(`${style.bold(recipe.name)} is ${verb} ${escapeLine(shortPath(config))}.`));
  console.log(lines.map((line) => `${wrap(line, 2)}\n`).join(""));
}

function showCatalogue(json?: boolean): void {
  const recipes = allRecipes().map(({ name, summary }) => ({ name, summary }));
  if (json) return printJson({ recipes });
  console.log(table(recipes.map(({ name, summary }) => [style.cyan(name), summary])));
  console.log(`\n${wrap("`hookrun add RECIPE` adds one to this project; with --global, to every project.")}`);
}
