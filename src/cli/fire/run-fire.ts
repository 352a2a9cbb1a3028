import { fire } from "../../engine/fire.js";
import { HookrunError, reportOf } from "../../protocol/errors.js";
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

/** What has gone wrong already. After a `usageError` the hooks still run; a `failure` takes the payload's place. */
interface Trouble {
  usageError?: ErrorReport;
  failure?: HookrunError;
}

async function fireEvent(
  { event, options }: CommandLine,
  input: FireInput,
  { usageError, failure }: Trouble = {},
): Promise<Reply> {
  const { agent, entry, dryRun } = options;
  const { startedAt } = input;
  // A bad name is refused before stdin is read, which leaves the payload for a second try under the name that was
  // meant.
  if (agent === undefined) resolveEvent(event);
  else (await import("../../agents/registry.js")).agentNamed(agent);

  const { payload, isSample } = failure
    ? { payload: failure, isSample: false }
    : await payloadOf(eventNamed(event), options, input);
  const view = isViewWanted(options, input) ? await (await import("./view.js")).openView(input, isSample) : undefined;
  const request = { ...requestOf(options, input), event, payload, startedAt, onProgress: view?.onProgress };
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
 * The reply to a call that has gone wrong, which is a denial if the event has a critical hook. Otherwise an agent
 * carries on and its user is told, and any other caller gets a response with `error`. After a mere mistake on an
 * agent's command line, the hooks still run.
 */
export async function replyToError(input: FireInput, thrown: unknown): Promise<Required<Reply>> {
  const error = reportOf(thrown);
  const failure = new HookrunError(error.code, error.message);
  const { event, options } = await readCommandLine(input).catch((): CommandLine => ({ event: "", options: {} }));
  const forAgent = await replyToAgentError(options, input, failure).catch(() => undefined);
  if (forAgent) return complete(forAgent);
  const dryRun = input.argv.includes("--dry-run");
  const request = { ...requestOf(options, input), event, payload: failure, startedAt: input.startedAt, dryRun };
  const judged = await fire(request).catch(() => undefined);
  const response = createResponse(eventNamed(event).name, { ...judged?.response, error });
  return complete(jsonReplyOf(response, options));
}

async function replyToAgentError(
  options: FireOptions,
  input: FireInput,
  failure: HookrunError,
): Promise<Reply | undefined> {
  const { intendedAgentOf, agentErrorReply } = await import("../../agents/error-reply.js");
  const intended = intendedAgentOf(input.argv, options.agent, input.env);
  if (!intended || input.argv.includes("--dry-run")) return undefined;
  const { agent, event } = intended;
  const error = reportOf(failure);
  const fireWith = (trouble: Trouble) => fireEvent({ event, options: { ...options, agent } }, input, trouble);
  const withoutHooks = () => fireWith({ failure, usageError: error }).catch(() => agentErrorReply(agent, event, error));
  return error.code === "usage" ? fireWith({ usageError: error }).catch(withoutHooks) : withoutHooks();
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
