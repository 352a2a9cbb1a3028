import { fire } from "../../engine/fire.js";
import { resolveEvent } from "../../protocol/events.js";
import { exitCodeOf, type Response } from "../../protocol/response.js";
import { escapeText } from "../terminal/text.js";
import { finish } from "./finish.js";
import { callOf, type FireOptions } from "./options.js";
import { readPayload } from "./stdin.js";

/** `fire` without `--agent`: hookrun's own payload in, its own response out. */
export async function firePlain(name: string, options: FireOptions): Promise<void> {
  const event = resolveEvent(name);
  const call = callOf(options);
  const payload = await readPayload(event, call);
  respond((await fire({ ...call, event: name, payload })).response, options);
}

export function respond(response: Response, { exitZero }: FireOptions): void {
  const exitCode = exitCodeOf(response);
  finish({
    stdout: `${JSON.stringify(response)}\n`,
    stderr: response.error && `hookrun: ${escapeText(response.error.message)}\n`,
    exitCode: exitZero && exitCode !== 1 ? 0 : exitCode,
  });
}
