import { CommanderError, type Command } from "commander";
import { fire } from "../../engine/fire.js";
import { HookrunError, reportOf } from "../../protocol/errors.js";
import { eventNamed, resolveEvent } from "../../protocol/events.js";
import { emptyResponse, exitCodeOf, type Response } from "../../protocol/response.js";
import { escapeText } from "../terminal/text.js";
import { finish } from "./finish.js";
import { callOf, defineFire, type FireOptions } from "./options.js";
import { readPayload } from "./stdin.js";

export const fireCommand = (): Command => defineFire().action(run);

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

async function run(name: string, options: FireOptions): Promise<void> {
  const event = resolveEvent(name);
  const call = callOf(options);
  const payload = await readPayload(event, call);
  respond((await fire({ ...call, event: name, payload })).response, options);
}

function respond(response: Response, { exitZero }: FireOptions): void {
  const exitCode = exitCodeOf(response);
  finish({
    stdout: `${JSON.stringify(response)}\n`,
    stderr: response.error && `hookrun: ${escapeText(response.error.message)}\n`,
    exitCode: exitZero && exitCode !== 1 ? 0 : exitCode,
  });
}
