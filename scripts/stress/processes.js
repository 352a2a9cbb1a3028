import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

/**
 * Waits until a check passes. Returns whether it did so in time.
 * @param {() => boolean} check
 */
export async function until(check, timeoutMs = 30_000) {
  for (const end = Date.now() + timeoutMs; !check(); await setTimeout(25)) if (Date.now() > end) return false;
  return true;
}

/**
 * The commands that still run in this namespace, once background work has had its time.
 * @param {number} [timeoutMs]
 */
export async function remainingProcesses(timeoutMs) {
  await until(() => runningProcesses().length === 0, timeoutMs);
  return runningProcesses().map(({ command }) => command);
}

/** The processes that this section has started, which are all that its namespace shows. */
export function runningProcesses() {
  const pids = readdirSync("/proc").filter((name) => Number(name) > 1 && Number(name) !== process.pid);
  return pids.flatMap((pid) => {
    try {
      // A zombie's command line is empty.
      const command = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
      const parent = Number(/^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
      return command ? { pid: Number(pid), parent, command } : [];
    } catch {
      return [];
    }
  });
}
