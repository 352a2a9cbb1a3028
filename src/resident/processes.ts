import { readFileSync } from "node:fs";

/** A process on Linux. Its start time tells it from a later one with the same id. */
export interface ProcessId {
  pid: number;
  /** In clock ticks since the system started. */
  started: number;
}

const MS_PER_TICK = 10;

/** Undefined if the process has ended. */
export function findProcess(pid: number): ProcessId | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : { pid, started: Number(fields[19]) };
  } catch {
    return undefined;
  }
}

export const isRunning = ({ pid, started }: ProcessId): boolean => findProcess(pid)?.started === started;

export function killProcess(target: ProcessId): void {
  try {
    if (isRunning(target)) process.kill(target.pid, "SIGKILL");
  } catch {
    // It has just ended.
  }
}

/** How long this process has existed, which includes the programs that it ran before Node. */
export function ageOfThisProcessMs(): number {
  const now = parseFloat(readFileSync("/proc/uptime", "latin1")) * 1000;
  return now - (findProcess(process.pid)?.started ?? Infinity) * MS_PER_TICK;
}
