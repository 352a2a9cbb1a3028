import { Command } from "commander";
import { escapeLine, plural } from "../../base/text.js";
import { validate } from "../../engine/validate.js";
import { examples } from "../help.js";
import { currentLocation } from "../location.js";
import { adviceWithoutConfig } from "../nested-workspaces.js";
import { problemLines } from "../terminal/problems.js";
import { printJson, shortPath } from "../terminal/style.js";

export const validateCommand = (): Command =>
  new Command("validate")
    .description("Check the configs that apply here; exit 1 if one has an error")
    .argument("[file]", "check only this config")
    .option("--config <file>", "the same as the argument")
    .option("--json", "print the problems as JSON")
    .addHelpText("after", examples("hookrun validate", "hookrun validate ci/hooks.yaml --json"))
    .action(run);

async function run(file: string | undefined, options: { config?: string; json?: boolean }): Promise<void> {
  const { layers, problems } = await validate(currentLocation({ config: file ?? options.config }));
  const files = layers.flatMap((layer) => layer.files.slice(0, 1));
  const errors = problems.filter(({ severity }) => severity === "error").length;
  process.exitCode = errors > 0 ? 1 : 0;
  if (options.json) return printJson({ valid: errors === 0, files, problems });
  if (files.length === 0) return console.log(`No config applies here. ${adviceWithoutConfig(currentLocation())}`);
  if (problems.length > 0) console.log(`${problemLines(problems)}\n`);
  const counts =
    problems.length > 0
      ? `${plural(errors, "error")} and ${plural(problems.length - errors, "warning")}`
      : "No problems";
  console.log(`${counts} in ${escapeLine(files.map(shortPath).join(", "))}.`);
}
