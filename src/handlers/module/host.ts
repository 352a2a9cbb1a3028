// The program in which a JavaScript plugin runs. It reads a job and a payload from stdin, one line each, and writes its
// reply to file descriptor 3.
import { Console } from "node:console";
import { readFileSync, writeFileSync } from "node:fs";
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
export type HostJob = Module & { handler?: { event: string; index: number } };
export type HostReply = { value?: unknown } | { failure: Failure };

const HINTS = [
  [/token 'export'|import statement outside/, ". Give the file the ending .mjs."],
  [/Unknown file extension "\.[cm]?ts"/, ". Compile it to JavaScript, or run hookrun on Node 22.18 or later."],
  [/Stripping types .* node_modules/, ". Compile it to JavaScript."],
] as const;

const REPLY_FD = 3;
const exit = process.exit.bind(process);
const [jobLine = "", payloadLine = ""] = readFileSync(0, "utf8").split("\n");
const job = JSON.parse(jobLine) as HostJob;
const handlers: (Registration & { handle: PluginHandler })[] = [];
let loaded = false;

globalThis.console = new Console(process.stderr);
process.on("uncaughtException", fail);
// Keeps the process alive, so that a handler whose promise never settles times out instead of exiting.
setInterval(() => {}, 2 ** 30);
run().then(finish).catch(fail);

async function run(): Promise<HostReply> {
  await load();
  loaded = true;
  const wanted = job.handler;
  if (!wanted) return { value: handlers.map(({ event, options, code }) => ({ event, options, code })) };
  const found = handlers.filter(({ event }) => eventKey(event) === eventKey(wanted.event))[wanted.index];
  if (!found) {
    const detail = "A plugin must register the same handlers each time. `hookrun cache clear` has them learned again.";
    return { failure: { code: "launch", cause: "is no longer registered by its plugin", detail } };
  }
  const controller = new AbortController();
  process.on("SIGTERM", () => controller.abort());
  const value: unknown = await found.handle(JSON.parse(payloadLine) as Payload, { signal: controller.signal });
  // JSON would turn an Error, a Map, a Response or a function into an empty answer.
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (["Object", "Module", "String", "Null", "Undefined"].includes(kind)) return { value };
  const detail = `It returned a value of the type ${kind}. Return a plain object, a string or nothing.`;
  return { failure: { code: "malformed", cause: "gave an answer that is not a JSON object", detail } };
}

async function load(): Promise<void> {
  const { default: exported } = (await import(pathToFileURL(job.file).href)) as { default?: unknown };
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
      handlers.push({ event, handle, code: fingerprint(String(handle)), options: Object.fromEntries(entries) });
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
}

function fail(error: unknown): never {
  const frames = error instanceof Error ? (error.stack?.split("\n    at ").slice(1) ?? []) : [];
  const location = frames.map((frame) => /(?:file:\/\/|\(|^)(\/[^()]+:\d+)/.exec(frame)?.[1]).find(Boolean);
  const where = location && !location.includes("module-host") ? ` (${location})` : "";
  const message = messageOf(error).slice(0, 500);
  const hint = HINTS.find(([symptom]) => symptom.test(message))?.[1] ?? "";
  finish({
    failure: { code: "crash", cause: loaded ? "threw an error" : "failed to load", detail: message + where + hint },
  });
}

/** Exits at once: timers and sockets that the module left open must not hold up the call. */
function finish(reply: HostReply): never {
  writeFileSync(REPLY_FD, JSON.stringify(reply));
  return exit(0);
}
