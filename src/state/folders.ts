import { isAbsolute, join } from "node:path";
import type { Env } from "../base/env.js";

/** Stands for the home folder of a user who has none. */
export const NO_HOME = "/nonexistent";

/** The user's name and home, from the environment or else the account. A container's user may have neither. */
export function userOf(env: Env): { name: string; home: string } {
  const name = env.USER || env.LOGNAME || env.USERNAME;
  const home = env.HOME || env.USERPROFILE;
  if (name && home) return { name, home };
  try {
    const account = process.getBuiltinModule("node:os").userInfo();
    return { name: name || account.username, home: home || account.homedir };
  } catch {
    return { name: name || "unknown", home: home || NO_HOME };
  }
}

/** Whether `os.homedir()` works in this process. */
export function hasHomeFolder(): boolean {
  try {
    process.getBuiltinModule("node:os").homedir();
    return true;
  } catch {
    return false;
  }
}

export const configFolder = (env: Env): string => xdg(env, "XDG_CONFIG_HOME", ".config");
export const stateFolder = (env: Env): string => xdg(env, "XDG_STATE_HOME", ".local/state");

/** A relative value is ignored, as the XDG specification asks: it would point into whatever repository is open. */
function xdg(env: Env, variable: string, belowHome: string): string {
  const value = env[variable];
  return join(value && isAbsolute(value) ? value : join(env.HOME || userOf(env).home, belowHome), "hookrun");
}
