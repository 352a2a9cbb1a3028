import { spawn } from "node:child_process";
import type { Env } from "../../base/env.js";
import { isObject, tryParse } from "../../base/json.js";
import { packagePath } from "../../base/package.js";
import type { Signal } from "../../base/signal.js";
import type { Failure } from "../../protocol/failure.js";
import type { Module, Registration } from "../../protocol/hook.js";
import { readReply } from "../../protocol/read-reply.js";
import type { Handler, Resident, Spawn } from "../handler.js";
import type { Launch } from "../process/start.js";
import { runProcess } from "../process/supervise.js";
import { withoutReply, type HostResult } from "./host-result.js";
import type { HostJob, HostReply } from "./loaded-plugin.js";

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
export const runModule: Handler<"module"> = async ({ plugin, file, config, index, failure, warm }, attempt) => {
  const { hook, env, input, signal, resident } = attempt;
  if (failure) return { failure: { ...failure, detail: undefined } };
  const job = { plugin, file, config, handler: { event: hook.event, index } };
  const { reply, stderr } =
    warm && resident
      ? await (await import("./warm.js")).runWarm(job, attempt, resident)
      : await runHost(job, input(), { cwd: hook.cwd, env, signal, resident });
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

async function runHost(job: HostJob, payload: Buffer, options: HostOptions): Promise<HostResult> {
  const ended = await runProcess(launcherOf(options.resident?.spawn ?? spawn), {
    ...options,
    program: process.execPath,
    args: [packagePath("dist", "module-host.cjs")],
    input: Buffer.concat([Buffer.from(`${JSON.stringify(job)}\n`), payload]),
    keepStdout: true,
  });
  const reply = tryParse(ended.stdout);
  if (isObject(reply)) return { reply: reply as HostReply, stderr: ended.stderr };
  return withoutReply(ended, job.handler ? "answered" : "had loaded");
}

/** The reply comes on a descriptor of its own, where nothing that the module prints can get into it. */
const launcherOf =
  (start: Spawn): Launch =>
  (program, args, options) => {
    const [stdin, reply, stderr] = options.stdio;
    const child = start(program, args, { ...options, stdio: [stdin, "ignore", stderr, reply], windowsHide: true });
    return Object.assign(child, { stdout: child.stdio[3] });
  };
