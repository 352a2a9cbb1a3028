import { Command } from "commander";
import { fireCommand } from "../../fire/command.js";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

const SHARED_WITH_FIRE = ["config", "trust", "deadline"];

export function execCommand(): Command {
  const command = new Command("exec")
    .description("Run a command as a tool call: guards first, then the hooks on its result")
    .usage("[options] -- <command> [arguments...]")
    .argument("<command...>", "a program and its arguments; no shell reads them")
    .option("--session <id>", "the session that these calls belong to")
    .option("--required", "refuse the command unless every guard is in force, and there is one")
    .passThroughOptions()
    .addHelpText(
      "after",
      "\nExit code: the command's. If it does not run: 2 denied, 3 not approved, 1 hookrun could not do its job\nor a --required guard is missing, 126 not executable, 127 not found.",
    )
    .addHelpText("after", examples("hookrun exec -- git push origin main", "hookrun exec -- sh -c 'make 2>&1 | tail'"))
    .action(lazily(async () => (await import("./run.js")).runExec));
  for (const option of fireCommand().options) if (SHARED_WITH_FIRE.includes(option.name())) command.addOption(option);
  return command;
}
