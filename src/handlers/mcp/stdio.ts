import { spawn } from "node:child_process";
import { StringDecoder } from "node:string_decoder";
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
import type { OutsideAttempt } from "../handler.js";
import { explainLaunch } from "../process/diagnose.js";
import { endGroup } from "../process/group.js";
import { takePipes } from "../process/pipes.js";
import { startProcess, type Launch } from "../process/start.js";
import type { Connection } from "./connection.js";

/** How long a server's output is still read after it exits, and how long its exit is awaited after its output ends. */
const LAST_WORDS_MS = 50;
/** How long a server gets to finish its work and exit, after its stdin closes. */
const EXIT_GRACE_MS = 500;
/** The part of a hook's time that is kept for ending its server, so that an answer does not turn into a timeout. */
const ENDING_MS = 250;

const launch: Launch = (program, args, options) => spawn(program, args, { ...options, windowsHide: true });

/**
 * Launches a server in a process group of its own. The SDK's transport takes seconds to close and ends only the process
 * that it started, so a server behind `npx` or a shell script would be left running.
 */
export async function connect(
  server: Program,
  variables: Variables,
  { hook, env, signal, timeLeftMs }: OutsideAttempt,
): Promise<Connection | AttemptResult> {
  const program = variables.fill(server.command);
  const args = expandArguments(program, server.args, variables.fill);
  const own = Object.fromEntries(Object.entries(server.env).map(([name, value]) => [name, variables.fill(value)]));
  const missing = variables.missing();
  if (missing) return missing;

  const { cwd = hook.cwd } = server;
  const { child, ...streams } = startProcess(
    launch,
    { program, args, cwd, env: { ...env, ...own } },
    await takePipes(),
  );
  const stderr = new Tail(500);
  let failure: (() => AttemptResult) | undefined;
  let markBroken = () => {};
  const broken = new Promise<void>((resolve) => (markBroken = resolve));
  const fail = (why: () => AttemptResult) => ((failure ??= why), markBroken());
  const lose = () => {
    const { exitCode, signalCode } = child;
    const how = signalCode
      ? `was killed by ${signalCode}`
      : exitCode === null
        ? "closed its stdout"
        : `exited with code ${exitCode}`;
    fail(() => failed("service", `lost its MCP server, which ${how}`, variables.quote(stderr.text())));
  };
  const loseSoon = () => void setTimeout(lose, LAST_WORDS_MS).unref();
  child
    .on("exit", loseSoon)
    .on("error", (error) =>
      fail(() => explainLaunch({ ...hook, cwd }, server.command, codeOf(error) ?? messageOf(error))),
    );
  const exited = new Promise((resolve) => child.on("exit", resolve));
  streams.stderr?.on("data", (chunk: Buffer) => stderr.add(chunk)).on("error", () => {});

  const readLines = lineReader((line) => {
    // Many servers log to stdout.
    if (!line.includes('"jsonrpc"')) return;
    const message = tryParse(line);
    if (isObject(message) && message.jsonrpc) transport.onmessage?.(message as JSONRPCMessage);
    else if (message === undefined && line.startsWith('{"'))
      fail(() => failed("malformed", "got a message from its MCP server that does not parse"));
  });
  let size = 0;
  streams.stdout?.on("error", loseSoon).on("end", () => (readLines(Buffer.from("\n")), loseSoon()));
  streams.stdout?.on("data", (chunk: Buffer) => {
    if ((size += chunk.length) <= LIMITS.answerBytes) return readLines(chunk);
    streams.stdout?.destroy();
    fail(() => failed("oversized", `got more than ${LIMITS.answerBytes / MIB} MiB from its MCP server`));
  });

  const transport: Transport = {
    start: () => Promise.resolve(),
    send(message) {
      streams.stdin?.write(`${JSON.stringify(message)}\n`);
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
      streams.stdin?.end();
      if (!signal.aborted && !failure) {
        let timer: NodeJS.Timeout | undefined;
        const graceMs = Math.max(0, Math.min(EXIT_GRACE_MS, timeLeftMs() - ENDING_MS));
        await Promise.race([exited, new Promise((resolve) => (timer = setTimeout(resolve, graceMs)))]);
        clearTimeout(timer);
      }
      if (child.pid !== undefined) await endGroup(child.pid);
      for (const stream of Object.values(streams)) stream?.destroy();
    },
  };
}

/** Splits at line feeds alone. From Node 24 on, readline also splits at U+2028, which JSON may hold unescaped. */
function lineReader(onLine: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let unfinished = "";
  return (chunk) => {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  };
}
