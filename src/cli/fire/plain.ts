import { fire } from "../../engine/fire.js";
import { resolveEvent } from "../../protocol/events.js";
import { exitCodeOf, type Response } from "../../protocol/response.js";
import { escapeText } from "../terminal/text.js";
import { finish, type Reply } from "./finish.js";
import { callOf, isShaped, isWatched, type FireOptions } from "./options.js";
import { readPayload } from "./stdin.js";

/** `fire` without `--agent`: hookrun's own payload in, its own response out. */
export async function firePlain(name: string, options: FireOptions): Promise<void> {
  const event = resolveEvent(name);
  const call = callOf(options);
  const { payload, sample } = isShaped(options)
    ? await (await import("./attended/payload.js")).shapePayload(event, call, options)
    : { payload: await readPayload(event, call), sample: false };
  const watch = isWatched(options) ? (await import("./attended/watch.js")).watch(sample) : undefined;
  const fired = await fire({ ...call, event: name, payload, onProgress: watch?.onProgress });
  if (watch) watch.finish(fired, { ...replyOf(fired.response, options), stderr: undefined });
  else respond(fired.response, options);
}

export const respond = (response: Response, options: FireOptions): void => finish(replyOf(response, options));

function replyOf(response: Response, { exitZero }: FireOptions): Reply {
  const exitCode = exitCodeOf(response);
  return {
    stdout: `${JSON.stringify(response)}\n`,
    stderr: response.error && `hookrun: ${escapeText(response.error.message)}\n`,
    exitCode: exitZero && exitCode !== 1 ? 0 : exitCode,
  };
}
