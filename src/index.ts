import { setMaxListeners } from "node:events";
import { resolve } from "node:path";
import { messageOf } from "./base/errors.js";
import { fire as fireCall } from "./engine/fire.js";
import { HookrunError } from "./protocol/errors.js";
import type { InputPayload } from "./protocol/payload.js";
import type { Response } from "./protocol/response.js";

export { contextText, exitCodeOf } from "./protocol/response.js";
export type { Effects } from "./protocol/effects.js";
export type { Overrides } from "./generated/answer.js";
export type { ConfigFile, HookConfig, HookOptions } from "./generated/config.js";
export type { Answer, Decision } from "./protocol/answer.js";
export type { InputPayload, Payload, Previous } from "./protocol/payload.js";
export type {
  ContextProvider,
  HandlerOptions,
  HandlerResult,
  Plugin,
  PluginApi,
  PluginHandler,
} from "./protocol/plugin.js";
export type { ContextEntry, ErrorReport, HookReport, Response, Warning } from "./protocol/response.js";

export interface FireOptions {
  /** Where workspace configs are looked for, unless the payload has a `cwd`. Defaults to this process's folder. */
  cwd?: string;
  /** The folder in which the agent was started. Its configs apply wherever the agent has gone since. */
  projectDir?: string;
  /**
   * The whole environment of the hooks. It also locates the global config and the state. Defaults to this process's.
   */
  env?: Readonly<Record<string, string | undefined>>;
  /** The name of your agent, for `hosts` filters and the log. */
  host?: string;
  /** The path of the only config to use. It needs no trust. */
  config?: string;
  /** Trust every workspace config for this call. */
  trust?: boolean;
  /** Bounds the whole call. */
  deadlineMs?: number;
  /** Report which hooks would run, and start none. */
  dryRun?: boolean;
  /** Ends the hooks that are running. The response then has the error `aborted`. */
  signal?: AbortSignal;
}

/**
 * Runs the hooks of an event, as `hookrun fire` does. It never rejects: what goes wrong is in the response's `error`
 * and `warnings`. Calls may overlap, each with its own folder and environment.
 */
export async function fire(event: string, payload: InputPayload = {}, options: FireOptions = {}): Promise<Response> {
  const { cwd = ".", projectDir, env = process.env, host, config, trust, deadlineMs, dryRun } = options;
  // Each running hook adds a listener, and Node warns at the eleventh. The limit is lifted on a derived signal, so that
  // the caller's own is left as it is.
  const signal = options.signal && AbortSignal.any([options.signal]);
  if (signal) setMaxListeners(0, signal);
  const { response } = await fireCall({
    event: typeof event === "string" ? event : "",
    payload: asJson(payload),
    cwd: resolve(cwd),
    projectDir: projectDir && resolve(projectDir),
    env: { ...env },
    configFile: config,
    ...{ host, trust, deadlineMs, dryRun, signal },
  });
  return response;
}

/**
 * Copies the payload through JSON, so that filters see what hooks will read, and the caller's later changes reach
 * neither.
 */
function asJson(payload: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(payload));
  } catch (error) {
    return new HookrunError("payload-invalid", `The payload cannot be written as JSON: ${messageOf(error)}`);
  }
}
