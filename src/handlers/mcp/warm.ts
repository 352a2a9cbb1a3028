import type { Env } from "../../base/env.js";
import { serverKeyOf, type McpServer } from "../../protocol/hook.js";
import type { OutsideAttempt } from "../handler.js";
import type { Wanted } from "../warm-pool.js";
import { keyOf, splitEnvironment, versionOf } from "../warm-process.js";

/** Which warm session can serve a call, and the environment with which to make one. */
export function warmSessionFor(name: string, server: McpServer, attempt: OutsideAttempt): { wanted: Wanted; env: Env } {
  const { hook } = attempt;
  const definition = JSON.stringify(server);
  // A server serves many calls, so it gets a call's variable only if the config asks for it.
  const isAskedFor = (variable: string) =>
    variable in hook.env || (definition.includes(variable) && new RegExp(`\\$\\{?${variable}\\b`).test(definition));
  const { lasting } = splitEnvironment(attempt.env, isAskedFor);
  const cwd = ("url" in server ? undefined : server.cwd) ?? hook.cwd;
  // The server stands in the chain in place of the hook. The callers before it count, so a call that comes from a
  // server never waits for that same process.
  const callers = attempt.env.HOOKRUN_CHAIN?.split(",").slice(0, -1) ?? [];
  const key = keyOf(`mcp ${name} ${hook.file} ${callers.join()}`, cwd, lasting, attempt);
  const env = { PWD: cwd, ...lasting, HOOKRUN_CHAIN: [...callers, serverKeyOf(server)].join() };
  // A remote session takes one call at a time, so a stream that breaks or overflows fails no other call.
  return "url" in server
    ? { env, wanted: { kind: "connection", key, version: definition, isShared: false } }
    : { env, wanted: { kind: "process", key, version: versionOf(definition, cwd, attempt), isShared: true } };
}
