import { isCritical, type Hook } from "../protocol/hook.js";
import { failed, type Result } from "../protocol/outcome.js";
import { TIMEOUTS } from "../state/cache.js";
import type { Attempted } from "./attempt.js";
import type { Scene } from "./call.js";

const TIMEOUTS_IN_A_ROW = 3;
const PAUSE_MS = 30_000;

/** A paused guard would be a hole that three slow calls open, and a paused sink would miss a transition. */
const canPause = (hook: Hook, { event }: Scene): boolean => !isCritical(hook) && !hook.sink && !event.gate;

/** The failure of a hook that is paused now. After the pause it gets one try, and one more timeout pauses it again. */
export function pauseOf(hook: Hook, scene: Scene): Result | undefined {
  const record = canPause(hook, scene) ? scene.store.read(TIMEOUTS, hook.key) : undefined;
  const since = record && record.count >= TIMEOUTS_IN_A_ROW ? scene.now() - record.lastAt : Infinity;
  if (since < 0 || since >= PAUSE_MS) return undefined;
  return failed(
    "paused",
    `is paused for ${PAUSE_MS / 1000} s after ${TIMEOUTS_IN_A_ROW} timeouts in a row`,
    "`hookrun cache clear` ends the pause.",
  );
}

export function noteTimeout(hook: Hook, { failure, cutShort }: Attempted, scene: Scene): void {
  const { store, now } = scene;
  if (!canPause(hook, scene) || cutShort) return;
  if (failure?.code === "timeout")
    store.update(TIMEOUTS, hook.key, (record) => ({ count: (record?.count ?? 0) + 1, lastAt: now() }));
  else if (store.has(TIMEOUTS, hook.key)) store.remove(TIMEOUTS, hook.key);
}
