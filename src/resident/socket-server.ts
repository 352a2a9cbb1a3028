import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { dirname } from "node:path";
import { monotonicMs } from "../base/duration.js";
import type { Env } from "../base/env.js";
import { codeOf, messageOf } from "../base/errors.js";
import { buildId, clientPath, packagePath, version } from "../base/package.js";
import { parseDuration } from "../base/parse-duration.js";
import type { Signal } from "../base/signal.js";
import type { Store } from "../state/store.js";
import { addressFileOf, readAddress, writeAddress, type Address } from "./address.js";
import { serveConnection, type Server } from "./connection.js";
import { order } from "./control.js";
import { Dispatcher } from "./dispatcher.js";
import { findProcess, isRunning, killProcess } from "./processes.js";
import { sandboxOf } from "./sandbox.js";
import { STARTS } from "./start.js";

const IDLE_MS = 10 * 60 * 1000;
const CHECK_MS = 1000;
/** How long running calls get to end after a signal. Their clients then take the one-shot path. */
const SIGNAL_GRACE_MS = 1000;

/** Serves the shell client until it is idle, stopped or signalled, or its address is no longer in the state folder. */
export async function serveSocket(store: Store, env: Env, signal: Signal): Promise<void> {
  const sandbox = sandboxOf(process.pid, env);
  const file = addressFileOf(store, sandbox);
  const me = findProcess(process.pid);
  const previous = readAddress(file);
  // The call that started this server has made the folder, so without it the state has been removed since.
  if (!me || !existsSync(dirname(file))) return;
  if (previous && isRunning(previous) && (await order(previous, "status"))) return;
  if (previous) killProcess(previous);

  const listener = createServer({ noDelay: true }, (socket) => serveConnection(socket, server));
  try {
    await once(listener.listen(0, "127.0.0.1"), "listening");
  } catch (error) {
    const problem = `it cannot listen on the loopback address (${codeOf(error) ?? messageOf(error)})`;
    return void store.write(STARTS, file, { by: me, at: Date.now(), problem });
  }
  const { port } = listener.address() as AddressInfo;
  const address: Address = { ...me, port, knock: newSecret(), proof: newSecret(), client: clientPath() };
  const idleMs = parseDuration(env.HOOKRUN_RESIDENT_IDLE ?? "") ?? IDLE_MS;
  const dispatcher = new Dispatcher();
  const isListed = () => readAddress(file)?.proof === address.proof;
  let isStopping = false;
  let exit = () => {};

  const server: Server = {
    address,
    sandbox,
    dispatcher,
    takesCalls() {
      if (!isCurrentBuild()) server.stop();
      return !isStopping;
    },
    status: () => ({
      pid: process.pid,
      version: version(),
      build: buildId(),
      uptime_ms: Math.round(monotonicMs()),
      idle_limit_ms: idleMs,
      ...dispatcher.counts(),
      memory_bytes: process.memoryUsage.rss(),
    }),
    stop() {
      if (isStopping) return;
      isStopping = true;
      if (isListed()) store.change(() => rmSync(file));
      listener.close(() => void dispatcher.drained().then(exit));
    },
  };
  const check = () => {
    if (dispatcher.idleMs() >= idleMs || !isListed()) server.stop();
    else store.change(() => utimesSync(file, new Date(), new Date()));
  };
  await new Promise<void>((resolve) => {
    exit = resolve;
    signal.addEventListener("abort", () => {
      server.stop();
      setTimeout(exit, SIGNAL_GRACE_MS);
    });
    setInterval(check, CHECK_MS);
    if (!writeAddress(store, file, address)) server.stop();
  });
  await dispatcher.close();
}

const newSecret = (): string => randomBytes(16).toString("hex");

/** Code is loaded on first use, so a server must not outlive the files that it started from. */
function isCurrentBuild(): boolean {
  try {
    return readFileSync(packagePath("dist", "build-id"), "utf8") === buildId();
  } catch {
    return false;
  }
}
