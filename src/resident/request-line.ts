import { resolve } from "node:path";
import { messageOf } from "../base/errors.js";
import { isObject, withoutNullish } from "../base/json.js";
import type { ServeError, ServeId, ServeRequest } from "../generated/serve.js";
import { isServeRequest } from "../generated/validate-serve.js";
import { isTooDeep } from "../protocol/limits.js";
import type { Job, Origin } from "./job.js";

export type ReadLine = { id: ServeId; job: Job; isForAgent: boolean } | { cancel: ServeId } | ServeError;

const isId = (value: unknown): value is ServeId => typeof value === "string" || typeof value === "number";

/** Turns one line of `serve --stdio` into the call of `fire` that it stands for. */
export function readLine(line: Uint8Array, origin: Origin): ReadLine {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(line));
  } catch (error) {
    return refusal(null, `The line is not JSON: ${messageOf(error)}. Send one JSON object on each line.`);
  }
  if (!isObject(value)) return refusal(null, "The line is not a JSON object.");
  const id = isId(value.id) ? value.id : null;
  if (typeof id === "number" && Math.abs(id) > Number.MAX_SAFE_INTEGER)
    return refusal(null, '"id" is too large to be given back exactly. Send it as a string.');
  if (value.cancel === true && id !== null) return { cancel: id };
  if (!isServeRequest(value)) {
    const problems = (isServeRequest.errors ?? []).map(
      ({ instancePath, message = "is invalid" }) =>
        `${instancePath ? `"${instancePath.slice(1)}"` : "it"} ${message.replaceAll(",", " or ")}`,
    );
    return refusal(id, `The line is no request: ${problems.join("; ")}.`);
  }
  return { id: value.id, job: jobOf(value, line, origin), isForAgent: value.agent != null };
}

function jobOf(request: ServeRequest, line: Uint8Array, { flags, cwd, env, startedAt }: Origin): Job {
  const { event, payload, agent, entry, deadline } = request;
  const named = Object.entries(withoutNullish({ agent, entry, deadline }));
  const words = [...flags, ...named.flatMap(([name, value]) => [`--${name}`, String(value)])];
  return {
    argv: event.startsWith("-") ? [...words, "--", event] : [event, ...words],
    cwd: resolve(cwd, request.cwd ?? "."),
    env: request.env ? withoutNullish({ ...env, ...request.env }) : env,
    // A payload that is nested too deeply cannot be serialised. The line around it is refused for the same reason.
    input: isTooDeep(payload) ? line : new TextEncoder().encode(JSON.stringify(payload)),
    startedAt,
  };
}

export const refusal = (id: ServeId | null, message: string, code = "usage"): ServeError => ({
  id,
  error: { code, message },
});
