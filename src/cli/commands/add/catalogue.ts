import { existsSync, readdirSync, readFileSync } from "node:fs";
import { load } from "js-yaml";
import type { JsonObject } from "../../../base/json.js";
import { packagePath } from "../../../base/package.js";
import { HookrunError } from "../../../protocol/errors.js";
import { unknownName } from "../../unknown-name.js";

/** `recipes/NAME/recipe.yaml`. Its cases are in `cases.yaml` beside it. */
export interface Recipe {
  name: string;
  summary: string;
  /** What the user should know once it is added. */
  note: string;
  /** Paths from the recipe's folder. Each is copied into the folder that `{{scripts}}` stands for. */
  scripts: string[];
  hooks: Record<string, JsonObject[]>;
}

export function allRecipes(): Recipe[] {
  return readdirSync(packagePath("recipes"))
    .sort()
    .flatMap((name) => {
      const file = packagePath("recipes", name, "recipe.yaml");
      return existsSync(file) ? { ...(load(readFileSync(file, "utf8")) as Recipe), name } : [];
    });
}

export function recipeNamed(name: string): Recipe {
  const recipes = allRecipes();
  const recipe = recipes.find((candidate) => candidate.name === name);
  if (recipe) return recipe;
  const names = recipes.map((other) => other.name);
  throw new HookrunError("usage", unknownName("recipe", name, names, `The recipes are ${names.join(", ")}.`));
}
