import { CommanderError, Option, type Command } from "commander";
import { HookrunError, reportOf } from "../../protocol/errors.js";
import { eventNamed } from "../../protocol/events.js";
import { emptyResponse } from "../../protocol/response.js";
import type { AgentOptions } from "./agent-main.js";
import { defineFire } from "./options.js";
import { firePlain, respond } from "./plain.js";

export const fireCommand = (): Command =>
  defineFire()
    .addOption(new Option("--entry <name>", "which installed entry this is; `hookrun install` writes it").hideHelp())
    .action(async (name: string, options: AgentOptions) =>
      options.agent === undefined
        ? firePlain(name, options)
        : (await import("./agent-main.js")).fireForAgent(name, options),
    );

/** Runs `hookrun fire ARGS`. Whatever happens, stdout gets exactly one document, or under `--agent` what the agent takes. */
export async function fireMain(args: string[]): Promise<void> {
  const command = fireCommand()
    .name("hookrun fire")
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  const fail = async (error: unknown) => {
    await import("./agent-main.js")
      .then(({ leaveByAgent }) => leaveByAgent(args, command.opts(), error))
      .catch(() => {});
    respond({ ...emptyResponse(eventNamed(command.args[0] ?? "").name), error: reportOf(error) }, {});
  };
  process.on("uncaughtException", (error) => void fail(error));
  try {
    await command.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) return fail(error);
    const message = error.message.replace(/^error: /, "").replaceAll("\n", " ");
    if (error.exitCode !== 0) await fail(new HookrunError("usage", `${message} (see \`hookrun fire --help\`)`));
  }
}
