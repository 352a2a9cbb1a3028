import { spawn } from "node:child_process";
import type { Env } from "../../base/env.js";
import { codeOf, messageOf } from "../../base/errors.js";
import { launcherPath } from "../../base/package.js";
import type { SupervisorJob } from "./job.js";

/** How long the caller waits for a supervisor to read a job that is too large for the pipe. */
const HAND_OVER_MS = 5000;

/** Starts a supervisor and hands it its job. Returns why it could not, if so. */
export async function launchSupervisor(job: SupervisorJob, env: Env): Promise<string | undefined> {
  try {
    // It gets its own session and none of the caller's pipes, so that the agent neither waits for it nor kills it.
    const supervisor = spawn(process.execPath, [launcherPath(), "supervise"], {
      env,
      cwd: "/",
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      windowsHide: true,
    });
    supervisor.unref();
    await new Promise<void>((handedOver, failed) => {
      setTimeout(() => failed(new Error("it did not read its job")), HAND_OVER_MS).unref();
      supervisor.on("error", failed).stdin.on("error", failed).end(JSON.stringify(job), handedOver);
    }).finally(() => supervisor.stdin.destroy());
    return undefined;
  } catch (error) {
    return codeOf(error) ?? messageOf(error);
  }
}
