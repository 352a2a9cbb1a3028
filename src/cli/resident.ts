// `hookrun resident ROLE`: the parts of the resident mode that hookrun and its shell client start themselves.
import { monotonicMs } from "../base/duration.js";
import type { Warning } from "../protocol/response.js";
import { Store } from "../state/store.js";
import { fireInThisProcess } from "./fire-here.js";
import { runFire } from "./fire/run-fire.js";
import { onTermination } from "./this-process.js";

export function runRole([role, detail = "", ...argv]: string[]): Promise<void> {
  if (role === "work") return work();
  if (role === "serve") return serve(detail);
  return fallBack(detail, argv);
}

async function serve(stateFolder: string): Promise<void> {
  const { serveSocket } = await import("../resident/socket-server.js");
  await serveSocket(new Store(stateFolder), { ...process.env }, onTermination());
  process.exit(0);
}

async function work(): Promise<void> {
  const [{ parentPort }, { Readable }, worker] = await Promise.all([
    import("node:worker_threads"),
    import("node:stream"),
    import("../resident/worker.js"),
  ]);
  if (!parentPort) return;
  worker.work(parentPort, ({ input, ...job }, signal, delegate) => {
    const unread = [Buffer.from(input.buffer, input.byteOffset, input.length)];
    let stdin: NodeJS.ReadableStream | undefined;
    return runFire({
      ...job,
      signal,
      delegate,
      takeArrivedInput: () => unread.shift(),
      get stdin() {
        return (stdin ??= Readable.from(unread));
      },
    });
  });
}

/** Runs a call that the client could not have served, and starts a server for the next one. */
async function fallBack(report: string, argv: string[]): Promise<void> {
  const [why, server, hadStarted] = report.split(":");
  let startedAt = 0;
  try {
    const { ageOfThisProcessMs } = await import("../resident/processes.js");
    startedAt = Math.min(0, monotonicMs() - ageOfThisProcessMs());
    const trouble = { isSlow: why === "slow", silent: why === "silent" ? Number(server) : undefined };
    (await import("../resident/start.js")).startServer({ ...process.env }, trouble);
  } catch {
    // The server only saves time, so the call goes on without one.
  }
  // A session is told the same words only once, so the call is named too.
  const message = `The resident server (process ${server}) failed in the middle of this call (process ${process.pid}), which was run again. Some hooks may have run twice.`;
  const warnings: Warning[] = hadStarted ? [{ code: "degraded", message }] : [];
  return fireInThisProcess(argv, { startedAt, warnings, isCancelled: why === "cancelled" });
}
