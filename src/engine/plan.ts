import type { Env, Hook } from "../protocol/hook.js";
import { admits } from "../protocol/patterns.js";
import { DEFAULT_HOST } from "./complete-payload.js";
import { chainOf } from "./environment.js";

/** Why a hook does not run for this caller, whatever the payload holds. */
export function standingSkip(hook: Hook, host: string | undefined, env: Env): string | undefined {
  if (hook.off) return hook.off;
  const name = host ?? DEFAULT_HOST;
  if (hook.hosts && !admits(hook.hosts, (listed) => listed === name.toLowerCase()))
    return "hosts leaves this agent out";
  if (chainOf(env).includes(hook.key)) return "this call comes from the hook itself";
  return undefined;
}
