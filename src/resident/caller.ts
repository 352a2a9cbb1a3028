import { readFileSync, readlinkSync } from "node:fs";
import type { Env } from "../base/env.js";
import { sandboxOf, statusOf } from "./sandbox.js";

/** What a one-shot call would have inherited from the client's process. */
export interface Caller {
  argv: string[];
  cwd: string;
  env: Env;
  umask: number;
}

interface Claim {
  pid: number;
  /** How many words at the end of its command line follow `fire`. */
  words: number;
  /** What the server told this connection to name its process. No process can rename another. */
  name: string;
}

/** Reads a caller from /proc. Undefined if the process is not the one that is calling, or is in another sandbox. */
export function readCaller({ pid, words, name }: Claim, ownSandbox: string): Caller | undefined {
  try {
    const status = statusOf(pid);
    if (!status.startsWith(`Name:\t${name}\n`)) return undefined;
    const listIn = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0").slice(0, -1);
    const env = environmentOf(listIn("environ"));
    if (sandboxOf(pid, env, status) !== ownSandbox) return undefined;
    const commandLine = listIn("cmdline");
    const cwd = readlinkSync(`/proc/${pid}/cwd`);
    const umask = parseInt(/^Umask:\t(\d+)/m.exec(status)?.[1] ?? "", 8);
    if (cwd.endsWith(" (deleted)") || Number.isNaN(umask)) return undefined;
    return { argv: commandLine.slice(commandLine.length - words), cwd, env, umask };
  } catch {
    return undefined;
  }
}

/** Of two variables with one name the first counts, as for `getenv`. */
function environmentOf(entries: string[]): Env {
  const env: Record<string, string> = {};
  for (const entry of entries) {
    const equals = entry.indexOf("=");
    const name = entry.slice(0, equals);
    if (equals > 0 && !Object.hasOwn(env, name)) env[name] = entry.slice(equals + 1);
  }
  return env;
}
