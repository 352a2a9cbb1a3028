// The program in which a JavaScript plugin runs. It reads a job and a payload from stdin, one line each, and writes its
// reply to file descriptor 3.
import { Console } from "node:console";
import { readFileSync, writeFileSync } from "node:fs";
import { crashOf, loadPlugin, runHandler, type HostJob, type HostReply } from "./loaded-plugin.js";

const REPLY_FD = 3;
const exit = process.exit.bind(process);
const [jobLine = "", payloadLine = ""] = readFileSync(0, "utf8").split("\n");
const job = JSON.parse(jobLine) as HostJob;
let loaded = false;

globalThis.console = new Console(process.stderr);
process.on("uncaughtException", fail);
// Keeps the process alive, so that a handler whose promise never settles times out instead of exiting.
setInterval(() => {}, 2 ** 30);
run().then(finish).catch(fail);

async function run(): Promise<HostReply> {
  const handlers = await loadPlugin(job);
  loaded = true;
  if (!job.handler)
    return { value: handlers.map(({ event, options, code, warm }) => ({ event, options, code, warm })) };
  const controller = new AbortController();
  process.on("SIGTERM", () => controller.abort());
  return runHandler(handlers, job.handler, payloadLine, controller.signal);
}

function fail(error: unknown): never {
  finish(crashOf(error, loaded));
}

/** Exits at once: timers and sockets that the module left open must not hold up the call. */
function finish(reply: HostReply): never {
  writeFileSync(REPLY_FD, JSON.stringify(reply));
  return exit(0);
}
