import { Argument, Command } from "commander";
import { examples } from "../../help.js";
import { SCRIPTS } from "./scripts.js";

export const completionCommand = (): Command =>
  new Command("completion")
    .description("Print the completion script of a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(Object.keys(SCRIPTS)))
    .addHelpText(
      "after",
      examples(
        'eval "$(hookrun completion bash)"   # in ~/.bashrc',
        'eval "$(hookrun completion zsh)"    # in ~/.zshrc',
        "hookrun completion fish | source    # in config.fish",
      ),
    )
    .action((shell: keyof typeof SCRIPTS) => console.log(SCRIPTS[shell].trim()));
