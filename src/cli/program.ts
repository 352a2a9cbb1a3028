import { Command } from "commander";
import { version } from "../protocol/build.js";
import { codeOf, reportOf } from "../protocol/errors.js";
import { agentCommands } from "./commands/agents/index.js";
import { completionCommand } from "./commands/config/completion.js";
import { configCommands } from "./commands/config/index.js";
import { observeCommands } from "./commands/observe/index.js";
import { runCommands } from "./commands/run/index.js";
import { superviseCommand } from "./commands/supervise.js";
import { examples } from "./help.js";
import { escapeText } from "./terminal/text.js";

const GROUPS = {
  "Run hooks:": runCommands,
  "Write and test them:": configCommands,
  "Connect agents:": agentCommands,
  "See what they did:": observeCommands,
};

function createProgram(): Command {
  const program = new Command("hookrun")
    .description("Write a hook once. It runs in every agent, cannot hang the turn, and never fails silently.")
    .version(version())
    .enablePositionalOptions()
    .addHelpText("after", examples("hookrun init", "hookrun install", "hookrun fire before-tool-call --dry-run"));
  for (const [heading, commands] of Object.entries(GROUPS)) {
    for (const command of commands()) program.addCommand(command.helpGroup(heading));
  }
  program.addCommand(completionCommand()).addCommand(superviseCommand(), { hidden: true });
  return withHelpLayout(program);
}

function withHelpLayout(command: Command): Command {
  command.commands.forEach(withHelpLayout);
  return command.configureHelp({ minWidthToWrap: 12, subcommandTerm: (child) => child.name() });
}

export async function main(args: string[]): Promise<void> {
  process.stdout.on("error", (error) => {
    // The reader has gone, as under `| head`.
    if (codeOf(error) === "EPIPE") process.exit();
    console.error(`hookrun: the output cannot be written (${codeOf(error)}).`);
    process.exit(1);
  });
  try {
    if (args[0] === "__complete") await printCompletions(args.slice(1));
    else await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    console.error(`hookrun: ${escapeText(reportOf(error).message)}`);
    process.exitCode = 1;
  }
}

/** Called by the completion scripts. The words are another command line, so commander must not read them. */
async function printCompletions(words: string[]): Promise<void> {
  const { complete } = await import("./completion/complete.js");
  for (const line of await complete(createProgram(), words)) console.log(line);
}
