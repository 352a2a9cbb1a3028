import { formatDuration, monotonicMs } from "../../base/duration.js";
import { codeOf } from "../../base/errors.js";
import { HookrunError } from "../../protocol/errors.js";
import type { EventSpec } from "../../protocol/events.js";
import { PayloadReader } from "../../protocol/payload-reader.js";
import type { FireInput } from "./input.js";
import type { FireOptions } from "./options.js";

/** How long an open stdin may stay silent before its payload is given up on. */
const SILENCE_MS = 5000;
/** What is already waiting on stdin is still read if start-up has used up the deadline. */
const MIN_WAIT_MS = 50;

/** The JSON value on stdin, as soon as it is whole, or an Error that says why there is none. It never rejects. */
export function readStdin(
  event: EventSpec,
  options: FireOptions,
  input: FireInput,
  arrived?: Buffer,
): Promise<unknown> {
  const reader = new PayloadReader();
  if (arrived && reader.push(arrived)) return Promise.resolve(valueOrError(() => reader.value()));
  const { stdin, signal, startedAt } = input;
  const { deadline } = options;
  return new Promise((resolve) => {
    const end = (value: () => unknown) => {
      clearTimeout(silence);
      clearTimeout(overdue);
      signal?.removeEventListener("abort", cancel);
      stdin.pause().removeAllListeners("data").removeAllListeners("end");
      resolve(valueOrError(value));
    };
    const refuse = (code: HookrunError["code"], message: string) => end(() => new HookrunError(code, message));
    const giveUp = (waitedMs: number) =>
      refuse(
        "payload-invalid",
        `No whole payload arrived on stdin within ${formatDuration(waitedMs)}. Send one JSON object, or close stdin.`,
      );
    const silence = setTimeout(giveUp, SILENCE_MS, SILENCE_MS);
    const overdue =
      deadline && setTimeout(giveUp, Math.max(MIN_WAIT_MS, startedAt + deadline - monotonicMs()), deadline);
    const cancel = () => refuse("aborted", "The call was cancelled.");
    if (signal?.aborted) return cancel();
    signal?.addEventListener("abort", cancel);
    stdin
      .on("error", (error) => refuse("payload-invalid", `Stdin cannot be read (${codeOf(error)}).`))
      .on("end", () => {
        if (!reader.isEmpty) end(() => reader.value());
        else if (event.gatesTool && !options.dryRun)
          refuse("payload-invalid", `Stdin is empty. ${event.name} needs a payload with tool_name and tool_input.`);
        else end(() => ({}));
      })
      .on("data", (chunk: Buffer | string) => {
        silence.refresh();
        if (reader.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk)) end(() => reader.value());
      });
  });
}

function valueOrError(value: () => unknown): unknown {
  try {
    return value();
  } catch (error) {
    return error;
  }
}
