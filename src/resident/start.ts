import { spawn } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import type { Env } from "../base/env.js";
import { launcherPath } from "../base/package.js";
import { stateFolder } from "../state/folders.js";
import { fields, number, optional, text } from "../state/shape.js";
import { Store, type Format } from "../state/store.js";
import { addressFileOf, addressFiles, readAddress } from "./address.js";
import { findProcess, isRunning, killProcess, type ProcessId } from "./processes.js";
import { sandboxOf, startVariablesOf } from "./sandbox.js";

/** The last try to start the server of an address. `by` is first the call that tries, and then the server. */
export const STARTS: Format<{ by: ProcessId; at: number; problem?: string }> = {
  area: "resident",
  version: 1,
  shape: fields({ by: fields({ pid: number, started: number }), at: number, problem: optional(text) }),
};

const STARTING_MS = 10_000;
const RETRY_FAILED_MS = 60_000;
/** A server touches its address far more often than this. One in another sandbox shows no other sign of life. */
const STALE_ADDRESS_MS = 60_000;
/** An agent that makes a new sandbox for each call must not fill the machine with servers. */
const MAX_SERVERS = 8;

/** A small young generation and early collections keep the memory low, which also makes each fork cheap. */
const NODE_FLAGS = ["--max-semi-space-size=2", "--heap-growing-percent=30"];
/** By default glibc gives each thread a pool of its own, and keeps what is freed in it. */
const MALLOC_SETTINGS = { MALLOC_ARENA_MAX: "1", MALLOC_TRIM_THRESHOLD_: "1048576", MALLOC_MMAP_THRESHOLD_: "131072" };

interface Trouble {
  /** The server did not answer the knock in time. The new one checks on it before it takes over. */
  isSlow: boolean;
  /** The id of the server that fell silent in mid-call. It must not go on with that call later. */
  silent?: number;
}

/** Starts the server for this process's sandbox, unless it is running or another call is starting it. */
export function startServer(env: Env, { isSlow, silent }: Trouble): void {
  const store = new Store(stateFolder(env));
  const file = addressFileOf(store, sandboxOf(process.pid, env));
  const before = readAddress(file);
  if (before && before.pid === silent) killProcess(before);
  const me = findProcess(process.pid);
  const isDue = (last = store.read(STARTS, file)): boolean => {
    const address = readAddress(file);
    if (address && address.pid !== silent && !isSlow && isRunning(address)) return false;
    if (!last || last.by.pid === address?.pid) return true;
    const age = Math.abs(Date.now() - last.at);
    return last.problem ? age > RETRY_FAILED_MS : age > STARTING_MS || !isRunning(last.by);
  };
  if (!me || !isDue() || countOtherServers(store, file) >= MAX_SERVERS) return;
  let isMine = false;
  const kept = store.update(STARTS, file, (last) => {
    isMine = isDue(last);
    return last && !isMine ? last : { by: me, at: Date.now() };
  });
  if (!kept || !isMine) return;

  // The server keeps nothing else of this call's environment.
  const { HOOKRUN_RESIDENT_IDLE, XDG_CACHE_HOME, HOME } = env;
  const server = spawn(process.execPath, [...NODE_FLAGS, launcherPath(), "resident", "serve", store.folder], {
    env: { ...startVariablesOf(env), ...MALLOC_SETTINGS, HOOKRUN_RESIDENT_IDLE, XDG_CACHE_HOME, HOME },
    cwd: "/",
    detached: true,
    stdio: "ignore",
  });
  server.on("error", () => {}).unref();
  const by = server.pid && findProcess(server.pid);
  if (by) store.write(STARTS, file, { by, at: Date.now() });
}

function countOtherServers(store: Store, own: string): number {
  const others = addressFiles(store).filter((file) => file !== own);
  const stale = others.filter(
    (file) => Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > STALE_ADDRESS_MS,
  );
  for (const file of stale) rmSync(file, { force: true });
  return others.length - stale.length;
}
