import { fire } from "../../engine/fire.js";
import { reportOf } from "../../protocol/errors.js";
import { eventNamed, resolveEvent, type EventSpec } from "../../protocol/events.js";
import { errorLine, type Reply } from "../../protocol/reply.js";
import { createResponse, exitCodeOf, type ErrorReport, type Response } from "../../protocol/response.js";
import type { FireInput } from "./input.js";
import { requestOf, type CommandLine, type FireOptions } from "./options.js";
import type { PayloadOrSample } from "./sample-payload.js";
import { readStdin } from "./stdin.js";
import { readUsualLine } from "./usual-line.js";

/**
 * Serves one call of `hookrun fire`. It reads no process global and never rejects, so one process can serve many calls
 * at once. Whatever happens, stdout holds exactly one JSON response or, under `--agent`, what that agent takes.
 */
export async function runFire(input: FireInput): Promise<Required<Reply>> {
  try {
    const line = await readCommandLine(input);
    if (line.usageError) throw line.usageError;
    return complete(line.help === undefined ? await fireEvent(line, input) : { stdout: line.help, exitCode: 0 });
  } catch (error) {
    return replyToError(input, error);
  }
}

async function fireEvent({ event, options }: CommandLine, input: FireInput, usageError?: ErrorReport): Promise<Reply> {
  const { agent, entry, dryRun } = options;
  // A bad name is refused before stdin is read, which leaves the payload for a second try under the name that was
  // meant.
  if (agent === undefined) resolveEvent(event);
  else (await import("../../agents/registry.js")).agentNamed(agent);

  const { payload, isSample } = await payloadOf(eventNamed(event), options, input);
  const view = isViewWanted(options, input) ? await (await import("./view.js")).openView(input, isSample) : undefined;
  const request = { ...requestOf(options, input), event, payload, onProgress: view?.onProgress };
  if (agent === undefined) {
    const result = await fire(request);
    const reply = jsonReplyOf(result.response, options);
    // The view shows the error too.
    return view?.addTo({ ...reply, stderr: undefined }, result) ?? reply;
  }
  const { fireAgent } = await import("../../agents/fire.js");
  // An agent that names no project folder starts its hooks in it. CLAUDE_PROJECT_DIR is not used here, because it could
  // be left from an outer session.
  const { reply, ...result } = await fireAgent({ ...request, projectDir: input.cwd, agent, entry, usageError });
  return dryRun ? jsonReplyOf(result.response, options) : (view?.addTo(reply, result) ?? reply);
}

/**
 * The reply to a call that has gone wrong. If it came from an agent, the agent carries on and its user is told; after
 * a mere mistake on the command line, the hooks still run. Any other caller gets a response with `error`.
 */
export async function replyToError(input: FireInput, thrown: unknown): Promise<Required<Reply>> {
  const error = reportOf(thrown);
  const line = await readCommandLine(input).catch((): CommandLine => ({ event: "", options: {} }));
  const forAgent = await replyToAgentError(line.options, input, error).catch(() => undefined);
  return complete(forAgent ?? jsonReplyOf(createResponse(eventNamed(line.event).name, { error }), {}));
}

async function replyToAgentError(
  options: FireOptions,
  input: FireInput,
  error: ErrorReport,
): Promise<Reply | undefined> {
  const { intendedAgentOf, agentErrorReply } = await import("../../agents/error-reply.js");
  const intended = intendedAgentOf(input.argv, options.agent, input.env);
  if (!intended || input.argv.includes("--dry-run")) return undefined;
  const { agent, event } = intended;
  const withoutHooks = () => agentErrorReply(agent, event, error);
  if (error.code !== "usage") return withoutHooks();
  return fireEvent({ event, options: { ...options, agent } }, input, error).catch(withoutHooks);
}

async function readCommandLine({ argv, terminal }: FireInput): Promise<CommandLine> {
  return readUsualLine(argv) ?? (await import("./command.js")).readAnyLine(argv, terminal?.columnsOf("stdout"));
}

async function payloadOf(event: EventSpec, options: FireOptions, input: FireInput): Promise<PayloadOrSample> {
  const isGiven = (options.payload ?? options.set) !== undefined;
  const arrived = isGiven ? undefined : input.takeArrivedInput?.();
  return isGiven || (!arrived && input.stdin.isTTY)
    ? (await import("./sample-payload.js")).payloadFromOptions(event, options, input)
    : { payload: await readStdin(event, options, input, arrived), isSample: false };
}

/** An agent may lend its own terminal to stderr, so under `--agent` the view is shown only on request. */
function isViewWanted({ agent, verbose, quiet, dryRun }: FireOptions, { terminal }: FireInput): boolean {
  if (agent !== undefined) return verbose === true && !dryRun;
  return !quiet && (verbose ?? terminal?.columnsOf("stderr") !== undefined);
}

function jsonReplyOf(response: Response, { exitZero }: FireOptions): Reply {
  const exitCode = exitCodeOf(response);
  return {
    stdout: `${JSON.stringify(response)}\n`,
    stderr: response.error && errorLine(response.error),
    exitCode: exitZero && exitCode !== 1 ? 0 : exitCode,
  };
}

const complete = ({ stdout = "", stderr = "", exitCode }: Reply): Required<Reply> => ({ stdout, stderr, exitCode });
