import { json } from "node:stream/consumers";
import { Command } from "commander";
import type { SupervisorJob } from "../../engine/background/job.js";
import { onTermination } from "../this-process.js";

/** Started by hookrun itself, detached, with a job on stdin. */
export const superviseCommand = (): Command =>
  new Command("supervise").action(async () => {
    const job = (await json(process.stdin)) as SupervisorJob;
    if (job.umask !== undefined) process.umask(job.umask);
    await (await import("../../engine/background/supervisor.js")).supervise(job, { ...process.env }, onTermination());
    process.exit(0);
  });
