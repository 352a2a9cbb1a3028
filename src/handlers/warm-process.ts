// What decides whether a process that is kept warm can serve a call.
import { statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Env } from "../base/env.js";
import { stampsOf, type FileStamp } from "../base/file-stamps.js";
import type { OutsideAttempt } from "./handler.js";

/** What engine/run/environment.ts sets for each call, and what a shell changes by itself. */
const PER_CALL = [
  ...["EVENT", "HOOK_ID", "SESSION_ID", "HOST", "FILE", "CHAIN"].map((name) => `HOOKRUN_${name}`),
  ...["_", "SHLVL", "OLDPWD", "PWD"],
];
const STAMPS_IN_A_TURN = 100;

/** Parts the variables that a warm process is started with from those that belong to one call. */
export function splitEnvironment(env: Env, mustLast?: (name: string) => boolean): { lasting: Env; perCall: Env } {
  const lasting = { ...env };
  const perCall: Record<string, string | undefined> = {};
  for (const name of PER_CALL) {
    if (mustLast?.(name)) continue;
    perCall[name] = env[name];
    delete lasting[name];
  }
  return { lasting, perCall };
}

/** The order of the variables does not count. */
export function keyOf(name: string, cwd: string, env: Env, { resident }: OutsideAttempt): string {
  const variables = Object.keys(env)
    .sort()
    .map((each) => (env[each] === undefined ? "" : `${each}=${env[each]}\0`));
  return `${name}\0${cwd}\0${resident?.umask}\0${variables.join("")}`;
}

/** The folder counts too: one that was removed and made again has the same path, but the process is not in it. */
export function versionOf(definition: unknown, cwd: string, { hook }: OutsideAttempt): string {
  return JSON.stringify([definition, identityOf(cwd), ...stampsOf(hook.scripts.map(({ path }) => path))]);
}

function identityOf(folder: string): number[] {
  try {
    const { dev, ino } = statSync(folder);
    return [dev, ino];
  } catch {
    return [];
  }
}

/** Stamps a plugin's files, and lets other calls go on in between. */
export async function stampsInTurns(paths: readonly string[]): Promise<FileStamp[]> {
  const stamps: FileStamp[] = [];
  for (const stamp of stampsOf(paths)) if (stamps.push(stamp) % STAMPS_IN_A_TURN === 0) await nextTurn();
  return stamps;
}
