import { spawnSync } from "node:child_process";

/** What this machine lacks for the shell client, if anything. */
export function whyNoResidentMode(): string | undefined {
  if (process.platform !== "linux") return "The resident server needs Linux";
  const probe = "((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404))";
  const { status } = spawnSync("/bin/bash", ["--norc", "-p", "-c", probe], { stdio: "ignore" });
  return status === 0 ? undefined : "The resident client needs /bin/bash, version 4.4 or later";
}
