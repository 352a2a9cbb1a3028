// The protocol between bin/hookrun-client and the server, on one loopback connection for each call:
//
//   client  KNOCK⏎
//   server  PROOF NAME⏎                     The client gives its process this name, to show which one it is.
//   client  call PID WORDS BYTES:PAYLOAD    Or `status:` or `stop:`, which get a line of JSON.
//   client  cancel⏎                         If it gets a signal. Closing the connection cancels too.
//   server  ⏎                               A sign of life, several times a second.
//   server  started⏎                        A hook that may have side effects is about to run.
//   server  refused⏎                        Nothing has run. The call is for another server.
//   server  reply CODE OUT ERR⏎BYTES⏎       The exit code, then stdout and stderr with their lengths.
import { timingSafeEqual } from "node:crypto";
import type { Socket } from "node:net";
import { monotonicMs } from "../base/duration.js";
import { randomId } from "../base/fingerprint.js";
import { MIB } from "../protocol/limits.js";
import type { Reply } from "../protocol/reply.js";
import type { Address } from "./address.js";
import { readCaller } from "./caller.js";
import type { ServerStatus } from "./control.js";
import type { Dispatcher, Running } from "./dispatcher.js";

export interface Server {
  address: Address;
  sandbox: string;
  dispatcher: Dispatcher;
  /** False once the server is stopping, or hookrun has been replaced on disk. */
  takesCalls(): boolean;
  status(): ServerStatus;
  stop(): void;
}

const HEARTBEAT_MS = 100;
const REQUEST_TIMEOUT_MS = 5000;
const MAX_HEADER_BYTES = 100;
/** The client sends less. */
const MAX_PAYLOAD_BYTES = MIB;

export function serveConnection(socket: Socket, server: Server): void {
  const startedAt = monotonicMs();
  // A process's name holds 15 characters.
  const name = `hookrun-${randomId().slice(0, 7)}`;
  let timer = setTimeout(() => socket.destroy(), REQUEST_TIMEOUT_MS);
  let received: Buffer = Buffer.alloc(0);
  let running: Running | undefined;
  let step = readKnock;

  socket.on("error", () => {});
  socket.on("data", (chunk: Buffer) => {
    if (running) return running.cancel();
    received = received.length > 0 ? Buffer.concat([received, chunk]) : chunk;
    step();
  });
  socket.on("close", () => {
    clearTimeout(timer);
    running?.cancel();
  });

  function readKnock(): void {
    const knock = Buffer.from(`${server.address.knock}\n`);
    if (received.length < knock.length) return;
    if (received.length > knock.length || !timingSafeEqual(received, knock)) return void socket.destroy();
    [received, step] = [Buffer.alloc(0), readRequest];
    socket.write(`${server.address.proof} ${name}\n`);
  }

  function readRequest(): void {
    const colon = received.subarray(0, MAX_HEADER_BYTES).indexOf(":");
    if (colon < 0) return void (received.length >= MAX_HEADER_BYTES && socket.destroy());
    const [kind, ...numbers] = received.toString("latin1", 0, colon).split(" ");
    if (kind === "stop") server.stop();
    if (kind !== "call") return finish(`${JSON.stringify(server.status())}\n`);
    const [pid = 0, words = 0, bytes = NaN] = numbers.map(Number);
    if (!(bytes <= MAX_PAYLOAD_BYTES)) return finish("refused\n");
    const end = colon + 1 + bytes;
    // bash cannot switch off Nagle's algorithm. A line that carries the acknowledgement spares it a wait of 40 ms.
    if (received.length < end) return void socket.write("\n");

    const caller = server.takesCalls() ? readCaller({ pid, words, name }, server.sandbox) : undefined;
    if (!caller) return finish("refused\n");
    const { umask, ...job } = caller;
    clearTimeout(timer);
    timer = setInterval(() => socket.write("\n"), HEARTBEAT_MS);
    running = server.dispatcher.run(
      { ...job, input: new Uint8Array(received.subarray(colon + 1, end)), startedAt },
      { umask, onFirstHook: () => socket.write("started\n") },
    );
    if (received.length > end) running.cancel();
    running.reply.then(
      (reply) => finish(encode(reply)),
      () => finish("failed\n"),
    );
  }

  function finish(text: string): void {
    clearTimeout(timer);
    [running, step] = [undefined, () => socket.destroy()];
    socket.end(text);
  }
}

/** bash cannot hold a NUL, which only a hook's own words on stderr could bring. */
function encode({ stdout, stderr, exitCode }: Required<Reply>): string {
  const texts = [stdout, stderr].map((text) => text.replaceAll("\0", ""));
  return `reply ${exitCode} ${texts.map((text) => Buffer.byteLength(text)).join(" ")}\n${texts.join("")}\n`;
}
