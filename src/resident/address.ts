import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "../base/fingerprint.js";
import { buildId, clientPath } from "../base/package.js";
import type { Store } from "../state/store.js";
import type { ProcessId } from "./processes.js";

/** How to reach a server. It is one line of words, for bash to read, in a file that only the user can read. */
export interface Address extends ProcessId {
  port: number;
  /** The secret with which a client opens. It is worth nothing once its server has ended. */
  knock: string;
  /** The secret with which the server answers a right knock. */
  proof: string;
  /** The client of the copy of hookrun that is serving. */
  client: string;
}

/** Each sandbox, Node and copy of hookrun has a server of its own. */
export const addressFileOf = (store: Store, sandbox: string): string =>
  join(
    store.folderOf("resident"),
    `${fingerprint([buildId(), clientPath(), process.execPath, sandbox].join())}.address`,
  );

export function addressFiles(store: Store): string[] {
  const folder = store.folderOf("resident");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".address")).map((name) => join(folder, name));
}

export const writeAddress = (store: Store, file: string, address: Address): boolean =>
  store.writeFile(
    file,
    `${[address.pid, address.started, address.port, address.knock, address.proof, address.client].join(" ")}\n`,
  );

export function readAddress(file: string): Address | undefined {
  try {
    const [, pid, started, port, knock, proof, client] =
      /^(\d+) (\d+) (\d+) (\w+) (\w+) (.+)\n$/s.exec(readFileSync(file, "utf8")) ?? [];
    if (!knock || !proof || !client) return undefined;
    return { pid: Number(pid), started: Number(started), port: Number(port), knock, proof, client };
  } catch {
    return undefined;
  }
}
