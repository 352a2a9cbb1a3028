import { handle } from "../handlers/handler.js";
import { formatDuration } from "../protocol/duration.js";
import { messageOf } from "../protocol/errors.js";
import type { Hook } from "../protocol/hook.js";
import { failed, type Result } from "../protocol/outcome.js";
import type { Payload } from "../protocol/payload.js";
import { Trigger } from "../protocol/signal.js";
import type { Scene } from "./call.js";
import { deadlineOf, timeLeft } from "./deadline.js";
import { environmentOf } from "./environment.js";

/** How long a handler gets to clean up after its signal, before the call goes on without it. */
const CLEAN_UP_MS = 400;

/** `cutShort`: it never started or was cancelled, which says nothing of its health. */
export type Attempted = Result & { cutShort?: boolean };

/** Runs a hook through its handler, with retries, until its timeout or the deadline. */
export async function attempt(hook: Hook, payload: Payload, input: () => Buffer, scene: Scene): Promise<Attempted> {
  const left = timeLeft(hook, scene);
  const deadline = () => `the deadline of ${formatDuration(deadlineOf(hook, scene))}`;
  const cancelled = { ...failed("aborted", "was cancelled"), cutShort: true };
  if (scene.signal?.aborted) return cancelled;
  if (left <= 0) return { ...failed("timeout", `timed out: it had not started by ${deadline()}`), cutShort: true };

  const signal = new Trigger();
  let interruption: Attempted | undefined;
  let timer: NodeJS.Timeout | undefined;
  let cancel = () => {};
  const abandoned = new Promise<Result>((giveUp) => {
    const interrupt = (why: Attempted) => {
      if (interruption) return;
      interruption = why;
      clearTimeout(timer);
      timer = setTimeout(() => giveUp({}), CLEAN_UP_MS);
      signal.abort();
    };
    const cause = () =>
      left < hook.timeoutMs ? `timed out at ${deadline()}` : `timed out after ${formatDuration(hook.timeoutMs)}`;
    // The second timer lets the loop first see an exit that happened in time, while this process was held up.
    timer = setTimeout(
      () => (timer = setTimeout(() => interrupt(failed("timeout", cause())))),
      Math.min(left, hook.timeoutMs),
    );
    cancel = () => interrupt(cancelled);
  });
  scene.signal?.addEventListener("abort", cancel);

  const context = {
    hook,
    payload,
    input,
    env: environmentOf(hook, payload, scene.env),
    signal,
    background: scene.background,
  };
  const tries = async (retries: number): Promise<Result> => {
    const result = await handle(context).catch((error: unknown) => failed("crash", "threw an error", messageOf(error)));
    return result.failure && retries > 0 && !interruption ? tries(retries - 1) : result;
  };
  const result = await Promise.race([tries(hook.retries), abandoned]);
  clearTimeout(timer);
  scene.signal?.removeEventListener("abort", cancel);
  if (!interruption) return result;
  // A denial that was printed before the time ran out is still a denial.
  return {
    ...interruption,
    stderr: result.stderr,
    answer: result.answer?.decision === "deny" && result.exitCode === undefined ? result.answer : undefined,
  };
}
