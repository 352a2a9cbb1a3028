import type { Hook } from "../../protocol/hook.js";
import type { Call } from "../call.js";
import { adoptFormerKeys } from "./former-keys.js";

export function claimOnce(hook: Hook, call: Call): boolean {
  adoptFormerKeys([hook], call);
  const [{ key }, { session }] = [hook, call];
  return !session.thread.ran.includes(key) && session.update(({ ran }) => !ran.includes(key) && ran.push(key) > 0);
}

/** Lets `once` hooks run again: they failed, or their text never reached the model. */
export function releaseOnce(hooks: readonly Hook[], { session }: Call): void {
  if (hooks.length > 0)
    session.update((thread) => (thread.ran = thread.ran.filter((key) => !hooks.some((hook) => hook.key === key))));
}
