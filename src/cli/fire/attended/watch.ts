import type { Call, Fired } from "../../../engine/call.js";
import { callView } from "../../terminal/call-view.js";
import { progress } from "../../terminal/progress.js";
import { finish, type Reply } from "../finish.js";

export interface Watch extends Pick<Call, "onProgress"> {
  /** Writes the reply and the view of the call, and exits. */
  finish(fired: Fired, reply: Reply): never;
}

/** Shows a call on stderr: slow hooks while it runs, then its verdict and timeline. */
export function watch(sample: boolean): Watch {
  const { onProgress, stop } = progress();
  return {
    onProgress,
    finish(fired, reply) {
      stop();
      const view = callView(fired, { sample, width: process.stderr.columns || Infinity });
      const stderr = `${reply.stderr ?? ""}${view}\n`;
      if (!process.stdout.isTTY || !reply.stdout) return finish({ ...reply, stderr });
      // On one screen the view comes last, where the eye is.
      process.stdout.write(`${reply.stdout.trimEnd()}\n\n`);
      return finish({ stderr, exitCode: reply.exitCode });
    },
  };
}
