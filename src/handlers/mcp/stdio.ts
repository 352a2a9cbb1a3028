import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { codeOf, messageOf } from "../../base/errors.js";
import { isObject, tryParse } from "../../base/json.js";
import { Tail } from "../../base/tail.js";
import type { Program } from "../../protocol/hook.js";
import { LIMITS, MIB } from "../../protocol/limits.js";
import { failed, type AttemptResult } from "../../protocol/outcome.js";
import { expandArguments } from "../../shell/expand-arguments.js";
import type { Variables } from "../endpoint.js";
import type { Attempt } from "../handler.js";
import { explainLaunch } from "../process/diagnose.js";
import { endGroup } from "../process/group.js";
import type { Connection } from "./connection.js";

/** How long a server gets to exit after its stdin closes, and how long its output is still read after it exits. */
const EXIT_GRACE_MS = 50;

/**
 * Launches a server in a process group of its own. The SDK's transport takes seconds to close and ends only the process
 * that it started, so a server behind `npx` or a shell script would be left running.
 */
export function connect(
  server: Program,
  variables: Variables,
  { hook, env, signal }: Attempt,
): Connection | AttemptResult {
  const program = variables.fill(server.command);
  const args = expandArguments(program, server.args, variables.fill);
  const own = Object.fromEntries(Object.entries(server.env).map(([name, value]) => [name, variables.fill(value)]));
  const missing = variables.missing();
  if (missing) return missing;

  const { cwd = hook.cwd } = server;
  const child = spawn(program, args, {
    cwd,
    env: { ...env, ...own },
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const stderr = new Tail(500);
  let failure: (() => AttemptResult) | undefined;
  const broken = new Promise<void>((resolve) => {
    const fail = (why: () => AttemptResult) => ((failure ??= why), resolve());
    let size = 0;
    child.on("error", (error) =>
      fail(() => explainLaunch({ ...hook, cwd }, server.command, codeOf(error) ?? messageOf(error))),
    );
    child.on("exit", (code, killer) => {
      const cause = `lost its MCP server, which ${killer ? `was killed by ${killer}` : `exited with code ${code}`}`;
      setTimeout(fail, EXIT_GRACE_MS, () => failed("service", cause, variables.quote(stderr.text()))).unref();
    });
    child.stdout.on("data", (chunk: Buffer) => {
      if ((size += chunk.length) <= LIMITS.answerBytes) return;
      child.stdout.destroy();
      fail(() => failed("oversized", `got more than ${LIMITS.answerBytes / MIB} MiB from its MCP server`));
    });
  });
  const exited = new Promise((resolve) => child.on("exit", resolve));
  child.stderr.on("data", (chunk: Buffer) => stderr.add(chunk));
  child.stdin.on("error", () => {});

  const transport: Transport = {
    start() {
      createInterface({ input: child.stdout }).on("line", (line) => {
        // Many servers log to stdout.
        const message = tryParse(line);
        if (isObject(message) && message.jsonrpc) transport.onmessage?.(message as JSONRPCMessage);
      });
      return Promise.resolve();
    },
    send(message) {
      child.stdin.write(`${JSON.stringify(message)}\n`);
      void broken.then(() => transport.close());
      return Promise.resolve();
    },
    close: () => Promise.resolve(transport.onclose?.()),
  };
  return {
    transport,
    explain: () => failure?.(),
    async end() {
      await transport.close();
      child.stdin.end();
      if (!signal.aborted && !failure) await Promise.race([exited, sleep(EXIT_GRACE_MS)]);
      if (child.pid !== undefined) await endGroup(child.pid);
      for (const stream of child.stdio) stream?.destroy();
    },
  };
}
