import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "../state/store.js";
import { addressFiles, readAddress, type Address } from "./address.js";
import { order, type ServerStatus } from "./control.js";
import { isRunning, killProcess } from "./processes.js";

/** A server whose process is running. It has no status if it does not answer. */
export interface FoundServer {
  file: string;
  address: Address;
  status?: ServerStatus;
}

const EXIT_WAIT_MS = 3000;
const POLL_MS = 20;

/** The user's servers, as far as their processes can be seen from here. */
export async function findServers(store: Store): Promise<FoundServer[]> {
  const listed = addressFiles(store).flatMap((file) => {
    const address = readAddress(file);
    return address && isRunning(address) ? { file, address } : [];
  });
  return Promise.all(listed.map(async (server) => ({ ...server, status: await order(server.address, "status") })));
}

/** Resolves to whether the server has exited. One with a long call takes no new ones, and exits after it. */
export async function stopServer({ file, address, status }: FoundServer): Promise<boolean> {
  if (!status || !(await order(address, "stop"))) {
    killProcess(address);
    rmSync(file, { force: true });
  }
  for (let waited = 0; isRunning(address) && waited < EXIT_WAIT_MS; waited += POLL_MS) await sleep(POLL_MS);
  return !isRunning(address);
}
