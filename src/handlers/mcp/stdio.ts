import { spawn } from "node:child_process";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/sdk/types.js";
import { codeOf, messageOf } from "../../base/errors.js";
import { isObject, tryParse } from "../../base/json.js";
import { lineReader } from "../../base/line-reader.js";
import { Tail } from "../../base/tail.js";
import type { Program } from "../../protocol/hook.js";
import { LIMITS, MIB } from "../../protocol/limits.js";
import { failed, type AttemptResult } from "../../protocol/outcome.js";
import { expandArguments } from "../../shell/expand-arguments.js";
import type { Variables } from "../endpoint.js";
import type { OutsideAttempt, Spawn } from "../handler.js";
import { explainLaunch } from "../process/diagnose.js";
import { endGroup } from "../process/group.js";
import { takePipes } from "../process/pipes.js";
import { startProcess, type Launch, type Started, type StartOptions } from "../process/start.js";
import type { Connection, Reachable } from "./connection.js";
import { Requests } from "./requests.js";

/** How long a server's output is still read after it exits, and how long its exit is awaited after its output ends. */
const LAST_WORDS_MS = 50;
/** The data of the error that ends a tool call which the server has not read. */
const UNREAD = {};

export function reach(
  server: Program,
  variables: Variables,
  { hook, env, resident }: Pick<OutsideAttempt, "hook" | "env" | "resident">,
): Reachable | AttemptResult {
  const program = variables.fill(server.command);
  const args = expandArguments(program, server.args, variables.fill);
  const own = Object.fromEntries(Object.entries(server.env).map(([name, value]) => [name, variables.fill(value)]));
  const { cwd = hook.cwd } = server;
  const options = { program, args, cwd, env: { ...env, ...own } };
  const whyNotStarted = (code: string) => explainLaunch({ ...hook, cwd }, server.command, code);
  return variables.missing() ?? { open: () => launchServer(options, variables, whyNotStarted, resident?.spawn) };
}

/**
 * Launches a server in a process group of its own. The SDK's transport takes seconds to close and ends only the process
 * that it started, so a server behind `npx` or a shell script would be left running.
 */
async function launchServer(
  options: StartOptions,
  variables: Variables,
  whyNotStarted: (code: string) => AttemptResult,
  spawnWarm: Spawn | undefined,
): Promise<Connection> {
  const launch: Launch = (program, args, given) => (spawnWarm ?? spawn)(program, args, { ...given, windowsHide: true });
  const pipes = await takePipes();
  const requests = new Requests(spawnWarm && pipes?.[0]);
  let started: Started;
  try {
    started = startProcess(launch, options, pipes);
  } catch (error) {
    requests.close();
    throw error;
  }
  const { child, ...streams } = started;
  let stderr = new Tail(500);
  let isOpen = true;
  let failure: (() => AttemptResult) | undefined;
  const fail = (why: () => AttemptResult) => {
    failure ??= why;
    void end(0);
  };
  const lose = () => {
    const { exitCode, signalCode } = child;
    const how = signalCode
      ? `was killed by ${signalCode}`
      : exitCode === null
        ? "closed its stdout"
        : `exited with code ${exitCode}`;
    fail(() => failed("service", `lost its MCP server, which ${how}`, variables.quote(stderr.text())));
  };
  const loseSoon = () => {
    isOpen = false;
    setTimeout(lose, LAST_WORDS_MS).unref();
  };
  child.on("exit", loseSoon).on("error", (error) => fail(() => whyNotStarted(codeOf(error) ?? messageOf(error))));
  const exited = new Promise((resolve) => child.on("exit", resolve));
  streams.stderr?.on("data", (chunk: Buffer) => stderr.add(chunk)).on("error", () => {});

  let size = 0;
  const readLines = lineReader((line) => {
    // Many servers log to stdout.
    if (!line.includes('"jsonrpc"')) return;
    const message = tryParse(line);
    if (isObject(message) && message.jsonrpc) {
      if (!("method" in message)) {
        size = 0;
        requests.noteResponse(message.id as RequestId);
      }
      transport.onmessage?.(message as JSONRPCMessage);
    } else if (message === undefined && line.startsWith('{"'))
      fail(() => failed("malformed", "got a message from its MCP server that does not parse"));
  });
  streams.stdout?.on("error", loseSoon).on("end", () => (readLines(Buffer.from("\n")), loseSoon()));
  streams.stdout?.on("data", (chunk: Buffer) => {
    if ((size += chunk.length) <= LIMITS.answerBytes) return readLines(chunk);
    streams.stdout?.destroy();
    fail(() => failed("oversized", `got more than ${LIMITS.answerBytes / MIB} MiB from its MCP server`));
  });

  const transport: Transport = {
    start: () => Promise.resolve(),
    send(message) {
      if (ended || !streams.stdin)
        return Promise.reject(Object.assign(new Error("Connection closed"), { data: UNREAD }));
      requests.write(streams.stdin, message);
      return Promise.resolve();
    },
    close: () => Promise.resolve(transport.onclose?.()),
  };
  function returnUnread(): void {
    for (const id of requests.takeBack())
      transport.onmessage?.({
        jsonrpc: "2.0",
        id,
        error: { code: 0, message: "It did not read the call.", data: UNREAD },
      });
  }

  let ended: Promise<void> | undefined;
  const end = (graceMs: number) => (ended ??= shutDown(graceMs));
  async function shutDown(graceMs: number): Promise<void> {
    isOpen = false;
    if (failure) {
      streams.stdin?.destroy();
      returnUnread();
    } else streams.stdin?.end();
    requests.close();
    await transport.close();
    if (graceMs > 0) {
      let timer: NodeJS.Timeout | undefined;
      await Promise.race([exited, new Promise((resolve) => (timer = setTimeout(resolve, graceMs)))]);
      clearTimeout(timer);
    }
    if (child.pid !== undefined) await endGroup(child.pid);
    for (const stream of Object.values(streams)) stream?.destroy();
  }

  return {
    get isOpen() {
      return isOpen;
    },
    connect: (greet) => greet(transport),
    begin() {
      if (isOpen && requests.areAnswered) [size, stderr] = [0, new Tail(500)];
    },
    abandon() {
      // What is still queued would follow into the emptied pipe. The handshake is left for the calls that wait for it.
      if (streams.stdin?.writableLength === 0 && !requests.areAnswered) returnUnread();
    },
    wasNotActedOn: (error) => (error as { data?: unknown }).data === UNREAD,
    explain: () => failure?.(),
    end,
  };
}
