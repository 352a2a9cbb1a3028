import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import type { Env } from "../../base/env.js";
import { codeOf } from "../../base/errors.js";
import { isObject, tryParse } from "../../base/json.js";
import { packagePath } from "../../base/package.js";
import type { Signal } from "../../base/signal.js";
import type { Failure } from "../../protocol/failure.js";
import type { Module, Registration } from "../../protocol/hook.js";
import { LIMITS, MIB } from "../../protocol/limits.js";
import { readReply } from "../../protocol/read-reply.js";
import type { Handler, Resident } from "../handler.js";
import type { Launch } from "../process/start.js";
import { runProcess } from "../process/supervise.js";
import type { HostJob, HostReply } from "./host.js";

interface HostOptions {
  cwd: string;
  env: Env;
  signal: Signal;
  resident?: Resident;
}

/**
 * Runs one handler of a JavaScript plugin. It gets a process of its own, because nothing else can stop code that is
 * stuck in a loop or a synchronous call.
 */
export const runModule: Handler<"module"> = async (
  { plugin, file, config, index, failure },
  { hook, env, input, signal },
) => {
  if (failure) return { failure: { ...failure, detail: undefined } };
  const job = { plugin, file, config, handler: { event: hook.event, index } };
  const { reply, stderr } = await runHost(job, input(), { cwd: hook.cwd, env, signal });
  if ("failure" in reply) return { failure: reply.failure, stderr };
  const { value } = reply;
  return { stderr, ...readReply(hook, typeof value === "string" ? { texts: [value], isLookup: true } : { value }) };
};

/** Loads a module and runs none of its handlers. */
export async function listHandlers(
  module: Module,
  options: HostOptions,
): Promise<{ registered: Registration[] } | { failure: Failure }> {
  const { reply } = await runHost(module, Buffer.alloc(0), options);
  return "failure" in reply ? reply : { registered: reply.value as Registration[] };
}

async function runHost(
  job: HostJob,
  payload: Buffer,
  options: HostOptions,
): Promise<{ reply: HostReply; stderr: string }> {
  const { stdout, stderr, exit, error, overflowed } = await runProcess(launchHost, {
    ...options,
    program: process.execPath,
    args: [packagePath("dist", "module-host.cjs")],
    input: Buffer.concat([Buffer.from(`${JSON.stringify(job)}\n`), payload]),
    keepStdout: true,
  });
  const reply = tryParse(stdout);
  if (isObject(reply)) return { reply: reply as HostReply, stderr };
  const failure: Failure = overflowed
    ? { code: "oversized", cause: `answered with more than ${LIMITS.answerBytes / MIB} MiB` }
    : error
      ? { code: "launch", cause: `could not start: ${codeOf(error)}` }
      : {
          code: "crash",
          cause: `${typeof exit === "string" ? `was killed by ${exit}` : `exited with code ${exit}`} before it ${job.handler ? "answered" : "had loaded"}`,
          detail: stripVTControlCharacters(stderr).trim().slice(-500) || undefined,
        };
  return { reply: { failure }, stderr };
}

/** The reply comes on a descriptor of its own, where nothing that the module prints can get into it. */
const launchHost: Launch = (program, args, options) => {
  const [stdin, reply, stderr] = options.stdio;
  const child = spawn(program, args, { ...options, stdio: [stdin, "ignore", stderr, reply], windowsHide: true });
  return Object.assign(child, { stdout: child.stdio[3] });
};
