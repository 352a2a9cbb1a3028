import { Command, Option } from "commander";
import { DIALECTS } from "../../../agents/import/dialects.js";
import { SCOPES } from "../../../agents/install/setup.js";
import { AGENTS } from "../../../agents/registry.js";
import { examples } from "../../help.js";

export const agentCommands = (): Command[] => [
  installCommand(),
  uninstallCommand(),
  importCommand(),
  doctorCommand(),
  agentsCommand(),
];

const NAMES = AGENTS.join(", ");

const scopeOption = (description: string): Option => new Option("--scope <scope>", description).choices(SCOPES);

/** Every command's definition is loaded at each start; only the one that runs needs its code. */
const lazily =
  <A extends unknown[]>(load: () => Promise<(...args: A) => Promise<void>>) =>
  async (...args: A) =>
    (await load())(...args);

const installCommand = (): Command =>
  new Command("install")
    .description("Make agents call hookrun; with no name, those found on this machine")
    .argument("[agents...]", NAMES)
    .addOption(scopeOption("for you in every project, or for everyone in this one").default("user"))
    .option("--dry-run", "show the changes and make none")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      examples(
        "hookrun install",
        "hookrun install gemini codex --dry-run",
        "hookrun install claude-code --scope project",
      ),
    )
    .action(lazily(async () => (await import("./install.js")).install));

const uninstallCommand = (): Command =>
  new Command("uninstall")
    .description("Take hookrun out of agents' settings; with no name, out of all")
    .argument("[agents...]", NAMES)
    .addOption(scopeOption("your own settings, or this project's").default("user"))
    .option("--dry-run", "show the changes and make none")
    .option("--json", "print the result as JSON")
    .addHelpText("after", examples("hookrun uninstall", "hookrun uninstall codex --scope project"))
    .action(lazily(async () => (await import("./install.js")).uninstall));

const importCommand = (): Command =>
  new Command("import")
    .description("Copy an agent's command hooks into hookrun's config, so that every agent runs them")
    .argument("<agent>", Object.keys(DIALECTS).join(", "))
    .addOption(scopeOption("only your own hooks, or only this project's (default: both)"))
    .option("--move", "take them out of the agent's settings, after a backup, and install hookrun there")
    .option("--dry-run", "show what would be imported and change nothing")
    .option("--json", "print the result as JSON")
    .addHelpText("after", examples("hookrun import claude-code", "hookrun import gemini --move --scope user"))
    .action(lazily(async () => (await import("./import.js")).importHooks));

const doctorCommand = (): Command =>
  new Command("doctor")
    .description("Check the config, trust, each hook and each agent's install; exit 1 if hooks cannot run")
    .argument("[agents...]", "check only these agents, found or not")
    .option("--json", "print the findings as JSON")
    .addHelpText("after", examples("hookrun doctor", "hookrun doctor codex --json"))
    .action(lazily(async () => (await import("./doctor.js")).doctor));

const agentsCommand = (): Command =>
  new Command("agents")
    .description("List the agents, or show what hooks can do in one")
    .argument("[agent]", "show this agent's events")
    .option("--json", "print the agents and their abilities as JSON")
    .addHelpText("after", examples("hookrun agents", "hookrun agents codex", "hookrun agents --json"))
    .action(lazily(async () => (await import("./agents.js")).listAgents));
