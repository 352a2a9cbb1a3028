import { Command } from "commander";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

export const addCommand = (): Command =>
  new Command("add")
    .description("Add a ready-made hook, with its script and test cases")
    .argument("[recipe...]", "with none, the recipes are listed")
    .option("-g, --global", "add it to the config that applies in every project")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      examples("hookrun add", "hookrun add destructive-commands secret-files", "hookrun add notify --global"),
    )
    .action(lazily(async () => (await import("./run.js")).addRecipes));
