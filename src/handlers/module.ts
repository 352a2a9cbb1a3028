import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { packagePath } from "../protocol/build.js";
import { codeOf } from "../protocol/errors.js";
import type { Env, Module, Registration } from "../protocol/hook.js";
import { isObject, tryParse } from "../protocol/json.js";
import { LIMITS, MIB } from "../protocol/limits.js";
import type { Failure } from "../protocol/outcome.js";
import { readAnswer } from "../protocol/read-answer.js";
import type { Signal } from "../protocol/signal.js";
import type { Handler } from "./handler.js";
import type { Job, Reply } from "./module-host.js";
import { supervise, type Launch } from "./process.js";

interface Setting {
  cwd: string;
  env: Env;
  signal: Signal;
}

/** Runs one handler of a JavaScript plugin. Only a process of its own can be stopped in a loop or a synchronous call. */
export const runModule: Handler<"module"> = async (
  { plugin, file, config, index, failure },
  { hook, env, input, signal },
) => {
  if (failure) return { failure: { ...failure, detail: undefined } };
  const job = { plugin, file, config, handler: { event: hook.event, index } };
  const { reply, stderr } = await host(job, input(), { cwd: hook.cwd, env, signal });
  if ("failure" in reply) return { failure: reply.failure, stderr };
  const { value } = reply;
  return {
    stderr,
    ...(value == null ? { answer: {} } : readAnswer(typeof value === "string" ? { context: value } : value)),
  };
};

/** Loads a module and runs none of its handlers. */
export async function listHandlers(
  module: Module,
  setting: Setting,
): Promise<{ registered: Registration[] } | { failure: Failure }> {
  const { reply } = await host(module, Buffer.alloc(0), setting);
  return "failure" in reply ? reply : { registered: reply.value as Registration[] };
}

async function host(job: Job, payload: Buffer, setting: Setting): Promise<{ reply: Reply; stderr: string }> {
  const { stdout, stderr, exit, error, overflowed } = await supervise(launchHost, {
    ...setting,
    program: process.execPath,
    args: [packagePath("dist", "module-host.cjs")],
    input: Buffer.concat([Buffer.from(`${JSON.stringify(job)}\n`), payload]),
    keepStdout: true,
  });
  const reply = tryParse(stdout);
  if (isObject(reply)) return { reply: reply as Reply, stderr };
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
  const child = spawn(program, args, { ...options, stdio: ["pipe", "ignore", "pipe", "pipe"], windowsHide: true });
  return Object.assign(child, { stdout: child.stdio[3] });
};
