import wrapAnsi from "wrap-ansi";
import { formatDuration, monotonicMs } from "../../base/duration.js";
import { escapeLine } from "../../base/text.js";
import type { Hook } from "../../protocol/hook.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { Screen } from "./screen.js";

const SLOW_MS = 400;
const FRAME_MS = 100;
const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const CLEAR_LINE = "\r\u001b[K";

/** Names the hooks that are taking long: on one line that is redrawn or, without `redraws`, once each. */
export function showSlowHooks(
  write: (text: string) => void,
  { width, style }: Screen,
  redraws: boolean,
): { onProgress: (hook: Hook, outcome?: Outcome) => void; stop: () => void } {
  const running = new Map<Hook, number>();
  let frames = 0;

  const draw = () => {
    const slow = [...running].filter(([, since]) => monotonicMs() - since >= SLOW_MS);
    if (!redraws) {
      for (const [hook] of slow) {
        write(`Waiting for ${escapeLine(hook.id)}, for up to ${formatDuration(hook.timeoutMs)}\n`);
        running.delete(hook);
      }
    } else if (slow.length > 0) {
      const names = slow.map(([{ id, timeoutMs }, since]) => {
        const time = `${((monotonicMs() - since) / 1000).toFixed(1)} of ${formatDuration(timeoutMs)}`;
        return `${escapeLine(id)} ${style.dim(time)}`;
      });
      const line = `${style.cyan(FRAMES.charAt(frames++ % FRAMES.length))} ${names.join(", ")}`;
      // A line that wrapped could not be cleared.
      const [fitting] = wrapAnsi(line, (width === Infinity ? 80 : width) - 1, { hard: true, wordWrap: false }).split(
        "\n",
      );
      write(CLEAR_LINE + fitting);
    } else if (frames > 0) write(CLEAR_LINE);
  };
  const timer = setInterval(draw, FRAME_MS).unref();
  return {
    onProgress: (hook, outcome) => void (outcome ? running.delete(hook) : running.set(hook, monotonicMs())),
    stop() {
      clearInterval(timer);
      if (frames > 0) write(CLEAR_LINE);
    },
  };
}
