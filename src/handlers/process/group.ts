import { monotonicMs } from "../../base/duration.js";

const GRACE_MS = 150;
const POLL_MS = 5;

/** Sends SIGTERM to the process group that `pid` leads, then SIGKILL if any of it outlives the grace period. */
export async function endGroup(pid: number): Promise<void> {
  if (process.platform === "win32") {
    const { spawnSync } = await import("node:child_process");
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore" });
    return;
  }
  const killAt = monotonicMs() + GRACE_MS;
  for (let alive = signalGroup(pid, "SIGTERM"); alive; alive = signalGroup(pid, 0)) {
    if (monotonicMs() >= killAt) return void signalGroup(pid, "SIGKILL");
    await new Promise((resume) => setTimeout(resume, POLL_MS));
  }
}

/** Returns whether the group still has a member. */
function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}
