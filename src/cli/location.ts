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

export const userStore = (readOnly = false): Store => new Store(stateFolder(process.env), readOnly);
