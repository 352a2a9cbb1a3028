import { Command } from "commander";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

export const agentsCommand = (): Command =>
  new Command("agents")
    .description("List the agents, or show what hooks can do in one")
    .argument("[agent]", "show this agent's events")
    .option("--json", "print the agents and their abilities as JSON")
    .addHelpText("after", examples("hookrun agents", "hookrun agents codex", "hookrun agents --json"))
    .action(lazily(async () => (await import("./run.js")).listAgents));
