import { readFileSync, readlinkSync, statSync } from "node:fs";
import { getPriority } from "node:os";
import type { Env } from "../base/env.js";

const NAMESPACES = ["mnt", "net", "pid", "user", "ipc", "uts"];
const PRIVILEGES = /^(Uid|Gid|Groups|Cap(Eff|Bnd|Amb)|NoNewPrivs|Seccomp(_filters)?):.*/gm;
/** Node reads these as it starts, so a running server cannot take them from a call. */
const READ_AT_START = /^(NODE_(?!ENV$|CHANNEL_)|SSL_CERT_|OPENSSL_)/;

export const startVariablesOf = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => READ_AT_START.test(name)));

export const statusOf = (pid: number): string => readFileSync(`/proc/${pid}/status`, "latin1");

/**
 * Describes what a process is confined by, and would pass on to a hook. A server takes only the calls of processes
 * whose description equals its own. It throws if the process may not be inspected, as from inside a Landlock domain.
 */
export function sandboxOf(pid: number, env: Env, status = statusOf(pid)): string {
  const folder = `/proc/${pid}`;
  const { dev, ino } = statSync(`${folder}/root`);
  return JSON.stringify([
    NAMESPACES.map((name) => readlinkSync(`${folder}/ns/${name}`)),
    [dev, ino, getPriority(pid)],
    status.match(PRIVILEGES),
    // Node raises its own limit on open files.
    readFileSync(`${folder}/limits`, "latin1").replace(/^Max open files +\S+ +/m, ""),
    optional(`${folder}/cgroup`),
    optional(`${folder}/attr/current`),
    Object.entries(startVariablesOf(env)).sort(),
  ]);
}

/** A kernel without control groups or a security module lacks these files. */
function optional(file: string): string {
  try {
    return readFileSync(file, "latin1");
  } catch {
    return "";
  }
}
