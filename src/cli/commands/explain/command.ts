import { Command } from "commander";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

export const explainCommand = (): Command =>
  new Command("explain")
    .description("Show what a shell command does, and what the hooks make of it")
    .argument("<command>", "the command, in quotes; it is never run")
    .option("--host <name>", "judge it as a call from this agent")
    .option("--config <file>", "use only this config")
    .option("--trust", "trust every workspace for this call")
    .option("--json", "print the effects, the hooks and the decision as JSON")
    .addHelpText(
      "after",
      examples("hookrun explain 'git -C site push --force'", "hookrun explain 'cd dist && rm -r *' --json"),
    )
    .action(lazily(async () => (await import("./run.js")).explain));
