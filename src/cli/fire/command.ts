import { CommanderError, type Command } from "commander";
import { HookrunError, reportOf } from "../../protocol/errors.js";
import { eventNamed } from "../../protocol/events.js";
import { emptyResponse } from "../../protocol/response.js";
import { defineFire } from "./options.js";
import { firePlain, respond } from "./plain.js";

export const fireCommand = (): Command => defineFire().action(firePlain);

/** Runs `hookrun fire ARGS`. Whatever happens, stdout gets exactly one document. */
export async function fireMain(args: string[]): Promise<void> {
  const command = fireCommand()
    .name("hookrun fire")
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  const fail = (error: unknown) =>
    respond({ ...emptyResponse(eventNamed(command.args[0] ?? "").name), error: reportOf(error) }, {});
  process.on("uncaughtException", fail);
  try {
    await command.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) fail(error);
    else if (error.exitCode !== 0)
      fail(
        new HookrunError(
          "usage",
          `${error.message.replace(/^error: /, "").replaceAll("\n", " ")} (see \`hookrun fire --help\`)`,
        ),
      );
  }
}
