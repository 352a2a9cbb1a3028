import { fullAbilities } from "../protocol/abilities.js";
import { monotonic } from "../protocol/duration.js";
import { eventNamed } from "../protocol/events.js";
import type { Env, Hook } from "../protocol/hook.js";
import { LIMITS } from "../protocol/limits.js";
import { skipped, type Outcome } from "../protocol/outcome.js";
import type { Signal } from "../protocol/signal.js";
import { writeLog } from "../state/log.js";
import { prune } from "../state/prune.js";
import { Session } from "../state/session.js";
import { withSlot } from "../state/slots.js";
import { Store } from "../state/store.js";
import { timeoutBatches, type Batch, type Job, type Task } from "./background.js";
import { contributionsOf, keepForLater } from "./context.js";
import { byContent, byMatcher } from "./filters.js";
import { hookEntry, lineContext } from "./log-entries.js";
import { createRunner } from "./runner.js";
import { measureHook, type Measured } from "./telemetry/measured.js";

/** Does a call's background work, in a process of its own. */
export async function supervise(job: Job, env: Env, signal: Signal): Promise<void> {
  const store = new Store(job.stateFolder);

  const send = async (measured: Measured) => (await import("./telemetry/send.js")).send(measured, env, store);

  const runBatch = async ({ hooks, payload }: Batch): Promise<void> => {
    const event = eventNamed(payload.event);
    const session = new Session(store, event.name, payload);
    const scene = {
      env,
      runId: job.runId,
      signal,
      event,
      abilities: fullAbilities(event),
      store,
      session,
      now: Date.now,
      startedAt: monotonic(),
      background: true,
    };
    const run = createRunner(scene);
    const outcomeOf = async (hook: Hook): Promise<Outcome> => {
      // The caller has filtered the hooks of its own event.
      const ruledOut =
        event.name === "hook-timeout"
          ? (byMatcher(hook, payload, scene) ?? (await byContent(hook, payload, scene)))
          : undefined;
      const full = () => skipped(hook, `${LIMITS.backgroundHooks} background hooks are running already`);
      return ruledOut ?? (await withSlot(store, hook.timeoutMs, () => run(hook, payload))) ?? full();
    };
    const finish = async (hook: Hook) => {
      const outcome = await outcomeOf(hook);
      if (hook.execution === "non-blocking") keepForLater(contributionsOf([outcome]), scene);
      const context = lineContext(job.runId, event.name, payload);
      const entry = hookEntry(outcome, context, true);
      writeLog(store, [entry]);
      await Promise.allSettled([
        hook.settings.telemetry &&
          send({ context, hooks: measureHook(outcome, entry.line, Date.now() - entry.line.duration_ms) }),
        ...timeoutBatches([outcome], payload, job.onTimeout).map(runBatch),
      ]);
    };
    await Promise.all(hooks.map(finish));
  };

  const runTask = async (task: Task): Promise<void> => {
    switch (task.kind) {
      case "hooks":
        return runBatch(task);
      case "telemetry":
        return send(task.measured);
      case "prune":
        return prune(store, Date.now());
    }
  };
  await Promise.allSettled(job.tasks.map(runTask));
}
