import type { Readable, Writable } from "node:stream";
import { monotonicMs } from "../base/duration.js";
import { messageOf } from "../base/errors.js";
import { isObject, tryParse } from "../base/json.js";
import type { Signal } from "../base/signal.js";
import type { ServeError, ServeId, ServeReply } from "../generated/serve.js";
import { LIMITS, MIB } from "../protocol/limits.js";
import type { Reply } from "../protocol/reply.js";
import { Dispatcher, type Running } from "./dispatcher.js";
import type { Origin } from "./job.js";
import { forEachLine } from "./lines.js";
import { readLine, refusal, type ReadLine } from "./request-line.js";

const MAX_LINE_BYTES = LIMITS.payloadBytes + MIB;
const SHORT_LINE_BYTES = 256 * 1024;
/** Past this many requests at once, no more are read until some have ended. */
const MAX_RUNNING = 256;
const HOST_CHECK_MS = 1000;

/** Serves one request a line, until the input has closed and every request has its reply. */
export async function serveStdio(
  input: Readable,
  output: Writable,
  origin: Omit<Origin, "startedAt">,
  signal: Signal,
): Promise<void> {
  const dispatcher = new Dispatcher();
  const running = new Map<ServeId, Running>();
  const longLines = new Set<Promise<void>>();
  const unanswered = new Set<Promise<void>>();
  let isCancelled = false;

  const write = (line: string) => void output.write(`${line}\n`);
  const refuse = (error: ServeError) => write(JSON.stringify(error));
  const keep = (set: Set<Promise<void>>, work: Promise<void>) => set.add((work = work.finally(() => set.delete(work))));
  const pace = () => (running.size >= MAX_RUNNING || output.writableNeedDrain ? input.pause() : input.resume());

  function serve(read: ReadLine): void {
    if ("error" in read) return refuse(read);
    if ("cancel" in read) {
      const cancel = () => running.get(read.cancel)?.cancel();
      // The request may be a long line that is still being read.
      return running.has(read.cancel) ? cancel() : void Promise.all(longLines).then(cancel);
    }
    const { id, job, isForAgent } = read;
    if (running.has(id)) return refuse(refusal(id, "A request with this id is still running."));
    const call = dispatcher.run(job);
    running.set(id, call);
    if (isCancelled) call.cancel();
    const answered = call.reply.then(
      (reply) => write(isForAgent ? JSON.stringify(agentReplyOf(id, reply)) : plainReplyOf(id, reply)),
      (error: unknown) => refuse(internalError(id, error)),
    );
    keep(
      unanswered,
      answered.finally(() => (running.delete(id), pace())),
    );
    pace();
  }

  function onLine(line: Buffer, isCut: boolean): void {
    const from = { ...origin, startedAt: monotonicMs() };
    if (isCut) {
      refuse(refusal(idAtStartOf(line), `The line is longer than ${MAX_LINE_BYTES / MIB} MiB.`, "payload-too-large"));
    } else if (line.length > SHORT_LINE_BYTES) {
      const read = dispatcher.readLine(line, from).catch((error: unknown) => internalError(idAtStartOf(line), error));
      keep(longLines, read.then(serve));
    } else if (line.toString().trim() !== "") serve(readLine(line, from));
  }

  await new Promise<void>((stopReading) => {
    const cancelAll = () => {
      isCancelled = true;
      for (const call of running.values()) call.cancel();
      stopReading();
    };
    signal.addEventListener("abort", cancelAll);
    output.on("error", cancelAll).on("drain", pace);
    void forEachLine(input, MAX_LINE_BYTES, onLine).then(stopReading);
  });
  // A host that has died reads no reply. On a socket, which is what Node and Bun give a child, an empty write shows that.
  const probe = setInterval(() => output.write(""), HOST_CHECK_MS);
  await Promise.all(longLines);
  await Promise.all(unanswered);
  clearInterval(probe);
  await Promise.all([dispatcher.close(), new Promise((flushed) => output.write("", flushed))]);
}

/** The response is JSON already, and may be large. */
const plainReplyOf = (id: ServeId, { stdout }: Required<Reply>): string =>
  `{"id":${JSON.stringify(id)},"response":${stdout.trimEnd()}}`;

function agentReplyOf(id: ServeId, { stdout, stderr, exitCode }: Required<Reply>): ServeReply {
  const printed = tryParse(stdout);
  return {
    id,
    ...(isObject(printed) ? { response: printed } : { response: {}, stdout: stdout || undefined }),
    exit_code: exitCode,
    stderr: stderr || undefined,
  };
}

const internalError = (id: ServeId | null, error: unknown): ServeError =>
  refusal(id, `Internal error: ${messageOf(error)}. Hooks may have run.`, "internal");

/** The id of a line that cannot be parsed, if that is its first key. */
function idAtStartOf(line: Buffer): ServeId | null {
  const [, id = "null"] = /^\s*\{\s*"id"\s*:\s*("(?:[^"\\]|\\.)*"|-?\d+)/.exec(line.toString("utf8", 0, 1024)) ?? [];
  return (tryParse(id) as ServeId | undefined) ?? null;
}
