import type { MessagePort } from "node:worker_threads";
import { monotonicMs } from "../base/duration.js";
import { AbortTrigger, type Signal } from "../base/signal.js";
import type { Delegate } from "../engine/delegate.js";
import type { Reply } from "../protocol/reply.js";
import type { Job } from "./job.js";
import type { Errand, FromWorker, Task, ToWorker } from "./messages.js";

type Fire = (job: Job, signal: Signal, delegate: Delegate) => Promise<Required<Reply>>;

/** The body of a worker thread. It runs each call through `fire`, which is the one-shot path's own code. */
export function work(port: MessagePort, fire: Fire): void {
  const send = (message: FromWorker) => port.postMessage(message);
  const tasks = new Map<number, AbortTrigger>();
  const errands = new Map<number, (done: ToWorker & { type: "errandDone" }) => void>();
  let lastErrand = 0;

  function runErrand<Result>(task: number, errand: Errand, signal?: Signal): Promise<Result> {
    const id = ++lastErrand;
    const cancel = () => send({ type: "cancelErrand", id });
    return new Promise((resolve, reject) => {
      send({ type: "errand", id, task, errand });
      errands.set(id, ({ result, error }) => {
        errands.delete(id);
        signal?.removeEventListener("abort", cancel);
        if (error === undefined) resolve(result as Result);
        else reject(new Error(error));
      });
      if (signal?.aborted) cancel();
      else signal?.addEventListener("abort", cancel);
    });
  }

  const delegateFor = (task: number): Delegate => ({
    // A small Buffer is a view of a shared block, all of which would be copied.
    handle: ({ hook, input, env, signal, timeLeftMs }) =>
      runErrand(
        task,
        { kind: "attempt", hook, input: new Uint8Array(input()), env, endsAt: monotonicMs() + timeLeftMs() },
        signal,
      ),
    listHandlers: (module, { cwd, env, signal }) => runErrand(task, { kind: "listHandlers", module, cwd, env }, signal),
    launchSupervisor: (job, env) => runErrand(task, { kind: "supervisor", job, env }),
  });

  async function runTask(id: number, { kind, given }: Task): Promise<void> {
    const signal = new AbortTrigger();
    tasks.set(id, signal);
    const result =
      kind === "fire"
        ? await fire(given, signal, delegateFor(id))
        : (await import("./request-line.js")).readLine(given.line, given.origin);
    tasks.delete(id);
    send({ type: "done", id, result });
  }

  port.on("message", (message: ToWorker) => {
    if (message.type === "task") void runTask(message.id, message.task);
    else if (message.type === "cancel") tasks.get(message.id)?.abort();
    else if (message.type === "errandDone") errands.get(message.id)?.(message);
    else send({ type: "free" });
  });
  send({ type: "free" });
}
