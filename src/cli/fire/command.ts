import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { parseDuration } from "../../base/parse-duration.js";
import { HookrunError } from "../../protocol/errors.js";
import { examples } from "../help.js";
import { eventIn } from "../../protocol/events.js";
import type { CommandLine } from "./options.js";

export function fireCommand(): Command {
  return new Command("fire")
    .description("Run the hooks of an event: a JSON payload on stdin, one JSON response on stdout")
    .configureHelp({ minWidthToWrap: 12 })
    .argument("<event>", "an event, by any of its names")
    .option("--agent <name>", "speak this agent's hook protocol on stdin and stdout")
    .option("--config <file>", "use only this config; it needs no trust")
    .option("--trust", "trust every workspace config for this call, as in CI")
    .option("--deadline <duration>", "bound the whole call, such as 30 or 500ms", deadlineOf)
    .option("--dry-run", "show which hooks would run and why the others would not")
    .option("--exit-zero", "exit 0 on deny and ask, for scripts under set -e")
    .option("--payload <file>", "read the payload from this file")
    .option("--set <field=value>", "set a field of the payload; field:=value takes JSON (repeatable)", collect)
    .option("-v, --verbose", "show the decision and a timeline on stderr; the default at a terminal")
    .option("-q, --quiet", "show no timeline, even at a terminal")
    .addOption(new Option("--entry <name>", "which installed entry this is; `hookrun install` writes it").hideHelp())
    .addHelpText(
      "after",
      "\nWith a terminal on stdin, a sample payload is used.\nExit code: 0 go ahead, 2 deny or halt, 3 ask, 1 hookrun could not do its job.",
    )
    .addHelpText(
      "after",
      examples(
        "hookrun fire before-tool-call --set tool_input.command='git push -f'",
        `echo '{"prompt":"Fix the build"}' | hookrun fire user-prompt-submit`,
        "hookrun fire PreToolUse --dry-run < payload.json",
      ),
    );
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function deadlineOf(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds) return milliseconds;
  throw new InvalidArgumentError("Give seconds above 0, or a number with a unit such as 500ms or 2m.");
}

/** Reads any command line of `fire`. It prints nothing: help, wrapped to `columns`, and mistakes are in the result. */
export function readAnyLine(argv: readonly string[], columns = 80): CommandLine {
  let printed = "";
  const command = fireCommand()
    .name("hookrun fire")
    .exitOverride()
    .configureOutput({
      writeOut: (text) => (printed += text),
      outputError: () => {},
      getOutHelpWidth: () => columns,
      getOutHasColors: () => false,
    });
  // After a bad value commander gives no arguments, and the event decides whether a critical hook denies.
  const lineSoFar = (): CommandLine => ({ event: command.args[0] ?? eventIn(argv), options: command.opts() });
  try {
    command.parse(argv, { from: "user" });
    return lineSoFar();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return { ...lineSoFar(), help: printed };
    const message = error.message.replace(/^error: /, "").replaceAll("\n", " ");
    return { ...lineSoFar(), usageError: new HookrunError("usage", `${message} (see \`hookrun fire --help\`)`) };
  }
}
