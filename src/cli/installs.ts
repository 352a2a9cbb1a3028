import { existsSync, realpathSync } from "node:fs";
import type { Adapter } from "../agents/adapter.js";
import { wantedEventsOf } from "../agents/events.js";
import { installedTexts, isInstalled } from "../agents/install/changes.js";
import { callsClient } from "../agents/install/entries.js";
import { SCOPES, type Install, type InstallScope } from "../agents/install/setup.js";
import { loadConfig, type Config } from "../config/load.js";
import { userOf } from "../state/folders.js";
import { currentFolder, currentLocation, userStore } from "./location.js";

/** The configs that apply here, or in another folder. An untrusted one is read, but its hooks are off. */
export const configHere = (cwd = currentFolder()): Promise<Config> =>
  loadConfig({ ...currentLocation(), cwd, inspect: true }, userStore(true));

/** Project-scope entries are shared with others, so only the workspace's hooks decide which events they connect. */
export function installOf(adapter: Adapter, scope: InstallScope, { hooks, projectDir }: Config): Install {
  const served = hooks.filter((hook) => scope === "user" || hook.scope === "workspace");
  const install = { adapter, scope, env: process.env, projectDir, wanted: wantedEventsOf(served, adapter) };
  return { ...install, resident: hasResidentEntries(install) };
}

/** A file that cannot be read is reported by whatever goes on to use it. */
function hasResidentEntries(install: Install): boolean {
  try {
    return installedTexts(install).some(callsClient);
  } catch {
    return false;
  }
}

/** The scopes that can be installed here. The home folder has no project scope: its settings are the user's own. */
export function scopesAt({ projectDir }: Config): readonly InstallScope[] {
  const { home } = userOf(process.env);
  return existsSync(home) && realpathSync(home) === projectDir ? ["user"] : SCOPES;
}

export const installsOf = (adapter: Adapter, config: Config): Install[] =>
  scopesAt(config)
    .map((scope) => installOf(adapter, scope, config))
    .filter(isInstalled);

export const installLine = ({ adapter, scope, resident }: Pick<Install, "adapter" | "scope" | "resident">): string =>
  `hookrun install ${adapter.name}${scope === "project" ? " --scope project" : ""}${resident ? " --resident" : ""}`;
