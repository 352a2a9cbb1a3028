import { reportOf } from "../../protocol/errors.js";
import { eventNamed } from "../../protocol/events.js";
import { emptyResponse } from "../../protocol/response.js";
import { firePlain, respond } from "./plain.js";
import { readUsualLine, type CommandLine } from "./usual-line.js";

/** Runs `hookrun fire ARGS`. Whatever happens, stdout gets exactly one document, or under `--agent` what the agent takes. */
export async function fireMain(args: string[]): Promise<void> {
  const line = readUsualLine(args) ?? (await import("./command.js")).readLine(args);
  if (!line) return;
  const fail = async (error: unknown) => {
    await import("./agent-main.js").then(({ leaveByAgent }) => leaveByAgent(args, line.options, error)).catch(() => {});
    respond({ ...emptyResponse(eventNamed(line.event).name), error: reportOf(error) }, {});
  };
  process.on("uncaughtException", (error) => void fail(error));
  await (line.slip ? fail(line.slip) : run(line).catch(fail));
}

async function run({ event, options }: CommandLine): Promise<void> {
  if (options.agent === undefined) return firePlain(event, options);
  return (await import("./agent-main.js")).fireForAgent(event, options);
}
