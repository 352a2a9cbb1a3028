import wrapAnsi from "wrap-ansi";
import { formatDuration, monotonic } from "../../protocol/duration.js";
import type { Hook } from "../../protocol/hook.js";
import type { Outcome } from "../../protocol/outcome.js";
import { styleStderr } from "./style.js";
import { escapeLine } from "./text.js";

const SLOW_MS = 400;
const FRAME_MS = 100;
const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const CLEAR_LINE = "\r\u001b[K";

/** Names the slow hooks on stderr: on one line that is redrawn, or where it cannot be, once each. */
export function progress(): { onProgress: (hook: Hook, outcome?: Outcome) => void; stop: () => void } {
  const { stderr } = process;
  const redraws = stderr.isTTY && process.env.TERM !== "dumb";
  const running = new Map<Hook, number>();
  let frames = 0;

  const draw = () => {
    const slow = [...running].filter(([, since]) => monotonic() - since >= SLOW_MS);
    if (!redraws) {
      for (const [hook] of slow) {
        stderr.write(`Waiting for ${escapeLine(hook.id)}, for up to ${formatDuration(hook.timeoutMs)}\n`);
        running.delete(hook);
      }
    } else if (slow.length > 0) {
      const names = slow.map(([{ id, timeoutMs }, since]) => {
        const time = `${((monotonic() - since) / 1000).toFixed(1)} of ${formatDuration(timeoutMs)}`;
        return `${escapeLine(id)} ${styleStderr.dim(time)}`;
      });
      const line = `${styleStderr.cyan(FRAMES.charAt(frames++ % FRAMES.length))} ${names.join(", ")}`;
      // A line that wrapped could not be cleared.
      const [fitting] = wrapAnsi(line, (stderr.columns || 80) - 1, { hard: true, wordWrap: false }).split("\n");
      stderr.write(CLEAR_LINE + fitting);
    } else if (frames > 0) stderr.write(CLEAR_LINE);
  };
  const timer = setInterval(draw, FRAME_MS).unref();
  return {
    onProgress: (hook, outcome) => void (outcome ? running.delete(hook) : running.set(hook, monotonic())),
    stop() {
      clearInterval(timer);
      if (frames > 0) stderr.write(CLEAR_LINE);
    },
  };
}
