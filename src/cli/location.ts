import { resolve } from "node:path";
import type { ConfigLocation } from "../config/find/discover.js";
import { stateFolder } from "../state/folders.js";
import { Store } from "../state/store.js";

/** This process's folder. It may have been deleted, and then only its name is left. */
export function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? "/";
  }
}

/** Where a command that a person typed applies. */
export function currentLocation(options: { config?: string } = {}): ConfigLocation {
  return { env: process.env, cwd: currentFolder(), configFile: options.config && resolve(options.config) };
}

const openedStores: Store[] = [];

export function userStore(readOnly = false): Store {
  const store = new Store(stateFolder(process.env), readOnly);
  openedStores.push(store);
  return store;
}

/** The files of the damaged records that this command has met since it last asked. */
export function takeDamagedRecords(): string[] {
  return [...new Set(openedStores.splice(0).flatMap(({ damaged }) => [...damaged]))];
}
