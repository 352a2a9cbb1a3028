import type { Warning } from "../protocol/response.js";
import { takeArrivedInput } from "./arrived-input.js";
import type { FireInput } from "./fire/input.js";
import { replyToError, runFire } from "./fire/run-fire.js";
import { fromThisProcess, printAndExit, THIS_TERMINAL } from "./this-process.js";

/** What has happened to a call before it reached Node. */
interface History {
  /** On the monotonic clock, which counts from the start of Node. */
  startedAt: number;
  warnings?: Warning[];
  isCancelled?: boolean;
}

/** The one-shot path: fires with this process's folder, environment and streams, prints the reply, and exits. */
export async function fireInThisProcess(argv: string[], { isCancelled, ...history }: History): Promise<void> {
  const fromProcess = fromThisProcess();
  if (isCancelled) fromProcess.signal.abort();
  const input: FireInput = {
    argv,
    ...history,
    ...fromProcess,
    get stdin() {
      return process.stdin;
    },
    takeArrivedInput,
    terminal: THIS_TERMINAL,
  };
  process.on("uncaughtException", (error) => void replyToError(input, error).then(printAndExit));
  printAndExit(await runFire(input));
}
