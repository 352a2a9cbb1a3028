import { json } from "node:stream/consumers";
import { Command } from "commander";
import type { Job } from "../../engine/background.js";
import { onTermination } from "../signals.js";

/** Started by hookrun itself, detached, with a job on stdin. */
export const superviseCommand = (): Command =>
  new Command("supervise").action(async () => {
    const job = (await json(process.stdin)) as Job;
    await (await import("../../engine/supervisor.js")).supervise(job, { ...process.env }, onTermination());
    process.exit(0);
  });
