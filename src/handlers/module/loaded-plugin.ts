// What the two programs in which a JavaScript plugin runs have in common.
import { pathToFileURL } from "node:url";
import { messageOf } from "../../base/errors.js";
import { fingerprint } from "../../base/fingerprint.js";
import { isObject } from "../../base/json.js";
import { eventKey } from "../../protocol/events.js";
import type { Failure } from "../../protocol/failure.js";
import type { Module, Registration } from "../../protocol/hook.js";
import type { Payload } from "../../protocol/payload.js";
import type { Plugin, PluginApi, PluginHandler } from "../../protocol/plugin.js";

/** Without `handler`, the reply lists what the module registers. */
export type HostJob = Module & { handler?: HandlerName };
export type HandlerName = { event: string; index: number };
export type HostReply = { value?: unknown } | { failure: Failure };
export type Handlers = (Registration & { handle: PluginHandler })[];

const HINTS = [
  [/token 'export'|import statement outside/, ". Give the file the ending .mjs."],
  [/Unknown file extension "\.[cm]?ts"/, ". Compile it to JavaScript, or run hookrun on Node 22.18 or later."],
  [/Stripping types .* node_modules/, ". Compile it to JavaScript."],
] as const;

export async function loadPlugin(job: Module): Promise<Handlers> {
  const module = (await import(pathToFileURL(job.file).href)) as { default?: unknown; warm?: unknown };
  const { default: exported } = module;
  // Node does not find every export of a CommonJS module by its name.
  const warm = (module.warm ?? (exported as { warm?: unknown } | null | undefined)?.warm) === true || undefined;
  const handlers: Handlers = [];
  // An ES module compiled to CommonJS has its default export one level down.
  const plugin = isObject(exported) ? exported.default : exported;
  if (typeof plugin !== "function")
    throw new Error("Its default export is not a function. Write export default function (api) { … }.");
  const api: PluginApi = {
    name: job.plugin,
    config: job.config,
    on(event, handle, options = {}) {
      if (typeof event !== "string" || typeof handle !== "function" || !isObject(options))
        throw new Error("api.on takes the name of an event, a function and, if any, an object of options.");
      // JSON.stringify would turn a regular expression into {} and silently drop a function.
      const entries = Object.entries(options).map(([key, value]): [string, unknown] => [
        key,
        value instanceof RegExp && !value.flags ? `(?:${value.source})` : typeof value === "function" ? null : value,
      ]);
      handlers.push({ event, handle, warm, code: fingerprint(String(handle)), options: Object.fromEntries(entries) });
    },
    registerContextProvider(provider) {
      if (typeof provider?.provide !== "function")
        throw new Error("api.registerContextProvider takes an object with a function named provide.");
      const { provide, ...options } = provider;
      // A bound function has no text of its own by which to tell it from another.
      const handle = Object.assign(provide.bind(provider), { toString: () => String(provide) });
      api.on("user-prompt-submit", handle, { execution: "parallel", ...options });
    },
  };
  await (plugin as Plugin)(api);
  return handlers;
}

export async function runHandler(
  handlers: Handlers,
  wanted: HandlerName,
  payload: string,
  signal: AbortSignal,
): Promise<HostReply> {
  const found = handlers.filter(({ event }) => eventKey(event) === eventKey(wanted.event))[wanted.index];
  if (!found) {
    const detail = "A plugin must register the same handlers each time. `hookrun cache clear` has them learned again.";
    return { failure: { code: "launch", cause: "is no longer registered by its plugin", detail } };
  }
  const value: unknown = await found.handle(JSON.parse(payload) as Payload, { signal });
  // JSON would turn an Error, a Map, a Response or a function into an empty answer.
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (["Object", "Module", "String", "Null", "Undefined"].includes(kind)) return { value };
  const detail = `It returned a value of the type ${kind}. Return a plain object, a string or nothing.`;
  return { failure: { code: "malformed", cause: "gave an answer that is not a JSON object", detail } };
}

export function crashOf(error: unknown, isLoaded: boolean): HostReply {
  const frames = error instanceof Error ? (error.stack?.split("\n    at ").slice(1) ?? []) : [];
  const location = frames.map((frame) => /(?:file:\/\/|\(|^)(\/[^()]+:\d+)/.exec(frame)?.[1]).find(Boolean);
  const where = location && !location.includes("module-host") ? ` (${location})` : "";
  const message = messageOf(error).slice(0, 500);
  const hint = HINTS.find(([symptom]) => symptom.test(message))?.[1] ?? "";
  return {
    failure: { code: "crash", cause: isLoaded ? "threw an error" : "failed to load", detail: message + where + hint },
  };
}
