// The program in which a warm JavaScript plugin runs, one call at a time. A call is two lines on file descriptor 4: a
// job and a payload. On descriptor 3 it writes an empty line when it takes the call, and then a line with its reply.
import { AsyncLocalStorage } from "node:async_hooks";
import { Console } from "node:console";
import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import type { Env } from "../../base/env.js";
import { lineReader } from "../../base/line-reader.js";
import type { Module } from "../../protocol/hook.js";
import { crashOf, loadPlugin, runHandler, type HandlerName, type Handlers, type HostReply } from "./loaded-plugin.js";

export type WarmJob = Module & {
  handler: HandlerName;
  /** The variables of this call alone. */
  variables: Env;
  /** Written to stderr after the call, so that the reader knows when it has all of that. */
  endMark: string;
};
/** `isLast` means that the process cannot be relied on for another call. */
export type WarmReply = HostReply & { isLast?: boolean };

interface Call {
  job: WarmJob;
  controller: AbortController;
}

const [REPLY_FD, CALLS_FD] = [3, 4];
const exit = process.exit.bind(process);
const writeStderr = process.stderr.write.bind(process.stderr) as (...args: unknown[]) => boolean;
/** The call that has started the code which is running. */
const origin = new AsyncLocalStorage<Call>();
const isLeftOver = () => ![undefined, current].includes(origin.getStore());
let loaded: { handlers: Handlers; folder: string; env: Env; umask: number } | undefined;
let current: Call | undefined;
let isLast = false;

// What a finished call's timers print is not the next call's.
process.stderr.write = (...args: unknown[]) =>
  isLeftOver() ? writeStderr("", ...args.slice(1)) : writeStderr(...args);
globalThis.console = new Console(process.stderr);
process.on("uncaughtException", (error) => {
  isLast = true;
  if (!current) exit(1);
  else if (!isLeftOver()) finish(current, crashOf(error, loaded !== undefined));
});
process.on("SIGTERM", () => (current ? current.controller.abort() : exit(0)));

let jobLine: string | undefined;
const readLines = lineReader((line) => {
  if (jobLine === undefined) return void (jobLine = line);
  const call = { job: JSON.parse(jobLine) as WarmJob, controller: new AbortController() };
  [jobLine, current] = [undefined, call];
  writeFileSync(REPLY_FD, "\n");
  run(call, line)
    .then((reply) => finish(call, reply))
    .catch((error: unknown) => finish(call, crashOf(error, loaded !== undefined)));
});
new Socket({ fd: CALLS_FD, readable: true, writable: false }).on("data", readLines).on("close", () => {
  // A call that is being ended has until its SIGKILL to clean up.
  if (!current) exit(0);
  else setTimeout(() => exit(0), 1000);
});

async function run(call: Call, payload: string): Promise<HostReply> {
  const { job, controller } = call;
  // The module is loaded without the call's variables, so that it cannot keep them for later calls.
  loaded ??= { handlers: await loadPlugin(job), folder: process.cwd(), env: { ...process.env }, umask: currentUmask() };
  if (process.cwd() !== loaded.folder) process.chdir(loaded.folder);
  process.umask(loaded.umask);
  const env = { ...loaded.env, ...job.variables };
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (process.env[name] !== value) process.env[name] = value;
  return origin.run(call, runHandler, loaded.handlers, job.handler, payload, controller.signal);
}

/** A mask can be read only by setting another. */
function currentUmask(): number {
  const mask = process.umask(0o077);
  process.umask(mask);
  return mask;
}

function finish(call: Call, reply: HostReply): void {
  if (call !== current) return;
  if (call.controller.signal.aborted) exit(0);
  const line = JSON.stringify({ ...reply, isLast: isLast || !loaded } satisfies WarmReply);
  current = undefined;
  // The chain stays, so that work which the call has left behind cannot set off its hook again.
  for (const name of Object.keys(call.job.variables)) if (name !== "HOOKRUN_CHAIN") delete process.env[name];
  writeStderr(call.job.endMark);
  writeFileSync(REPLY_FD, `${line}\n`);
}
