import { Command } from "commander";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

export const addCommand = (): Command =>
  new Command("add")
    .description("Add a ready-made hook, with its test cases and any script")
    .argument("[recipe...]", "with none, the recipes are listed")
    .option("-g, --global", "add it to the config that applies in every project")
    .option("--upgrade", "replace a copied guard script with the built-in guard")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      examples("hookrun add", "hookrun add destructive-commands secret-files", "hookrun add notify --global"),
    )
    .action(lazily(async () => (await import("./run.js")).addRecipes));
