import { Command } from "commander";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

export const doctorCommand = (): Command =>
  new Command("doctor")
    .description("Check the config, trust, each hook and each agent's install; exit 1 if hooks cannot run")
    .argument("[agents...]", "check only these agents, found or not")
    .option("--json", "print the findings as JSON")
    .addHelpText("after", examples("hookrun doctor", "hookrun doctor codex --json"))
    .action(lazily(async () => (await import("./run.js")).doctor));
