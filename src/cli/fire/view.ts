import { Chalk } from "chalk";
import type { CallRequest, CallResult } from "../../engine/call.js";
import type { Reply } from "../../protocol/reply.js";
import { callView } from "../terminal/call-view.js";
import { showSlowHooks } from "../terminal/progress.js";
import type { Screen } from "../terminal/screen.js";
import type { FireInput } from "./input.js";

export interface View extends Pick<CallRequest, "onProgress"> {
  /** Ends the progress line, and adds the decision and the timeline to the reply's stderr. */
  addTo(reply: Reply, result: CallResult): Reply;
}

/** Shows a call to a person, on stderr: slow hooks while it runs, then its decision and timeline. */
export async function openView({ terminal, env }: FireInput, isSample: boolean): Promise<View> {
  const columns = terminal?.columnsOf("stderr");
  const screen: Screen = { width: columns ?? Infinity, style: (await terminal?.style()) ?? new Chalk({ level: 0 }) };
  const redraws = columns !== undefined && env.TERM !== "dumb";
  const slowHooks = terminal && showSlowHooks((text) => terminal.showProgress(text), screen, redraws);
  return {
    onProgress: slowHooks?.onProgress,
    addTo({ stdout, stderr = "", exitCode }, result) {
      slowHooks?.stop();
      const sharesScreen = stdout && terminal?.columnsOf("stdout") !== undefined;
      return {
        stdout: sharesScreen ? `${stdout.trimEnd()}\n\n` : stdout,
        stderr: `${stderr}${callView(result, isSample, screen)}\n`,
        exitCode,
      };
    },
  };
}
