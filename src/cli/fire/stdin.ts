import { formatDuration, monotonicMs } from "../../base/duration.js";
import { codeOf } from "../../base/errors.js";
import type { HookrunError } from "../../protocol/errors.js";
import type { EventSpec } from "../../protocol/events.js";
import { LIMITS } from "../../protocol/limits.js";
import { PayloadReader } from "../../protocol/payload-reader.js";
import type { FireInput } from "./input.js";
import type { FireOptions } from "./options.js";

/** What is already waiting on stdin is still read if start-up has used up the deadline. */
const MIN_WAIT_MS = 50;
/** A payload that takes this long to arrive is worth a look at the deadline that the config sets. */
const SLOW_MS = 250;
/** How long the rest of a payload that is past a limit is waited for, since it may hold the `cwd`. */
const REST_MS = 1000;

/** What a payload is read for. */
export interface PayloadRequest {
  event: EventSpec;
  options: FireOptions;
  input: FireInput;
}

type Problem = Pick<HookrunError, "code" | "message">;

/** The JSON value on stdin, as soon as it is whole, or an Error that says why there is none. It never rejects. */
export async function readStdin(
  event: EventSpec,
  options: FireOptions,
  input: FireInput,
  arrived?: Buffer,
): Promise<unknown> {
  const request = { event, options, input };
  const reader = new PayloadReader();
  const problem = arrived && reader.push(arrived) ? undefined : await readRest(reader, request);
  if (problem) return reader.refusal(problem);
  if (!reader.isEmpty || reader.excess) return parseInTime(reader, request);
  const message = `Stdin is empty. ${event.name} needs a payload with tool_name and tool_input.`;
  return event.gatesTool && !options.dryRun ? reader.refusal({ code: "payload-invalid", message }) : {};
}

/** The value that the reader holds, or an Error that says why it is refused. */
export async function parseInTime(reader: PayloadReader, request: PayloadRequest): Promise<unknown> {
  try {
    const isHeavy = reader.weight > LIMITS.valuesAtAnyDeadline && !reader.excess;
    const deadline = isHeavy ? await deadlineOf(reader, request) : Infinity;
    return reader.value(request.input.startedAt + deadline - monotonicMs());
  } catch (error) {
    return error;
  }
}

const deadlineOf = async (reader: PayloadReader, { event, options, input }: PayloadRequest): Promise<number> =>
  (await import("./payload-deadline.js")).deadlineForPayload(event, options, input, reader.fields);

/** Feeds the reader until it wants no more or stdin ends. Gives the problem that cut this short, if any. */
function readRest(reader: PayloadReader, request: PayloadRequest): Promise<Problem | undefined> {
  const { stdin, signal, startedAt } = request.input;
  return new Promise((resolve) => {
    const timers: NodeJS.Timeout[] = [];
    let hasEnded = false;
    const after = (ms: number, action: () => void) => {
      if (!hasEnded) timers.push(setTimeout(action, ms));
    };
    const end = (problem?: Problem) => {
      hasEnded = true;
      for (const timer of timers) clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      stdin.pause().removeAllListeners("data").removeAllListeners("end");
      resolve(problem);
    };
    const giveUp = (waitedMs: number) => {
      const message = `No whole payload arrived on stdin within ${formatDuration(waitedMs)}. Send one JSON object, or close stdin.`;
      end(reader.excess ?? { code: "payload-invalid", message });
    };
    const giveUpAt = (deadline = Infinity) => {
      if (deadline < Infinity)
        after(Math.max(MIN_WAIT_MS, startedAt + deadline - monotonicMs()), () => giveUp(deadline));
    };
    const cancel = () => end({ code: "aborted", message: "The call was cancelled." });
    if (signal?.aborted) return cancel();
    signal?.addEventListener("abort", cancel);

    const silence = setTimeout(giveUp, LIMITS.silenceMs, LIMITS.silenceMs);
    timers.push(silence);
    after(LIMITS.arrivalMs, () => giveUp(LIMITS.arrivalMs));
    giveUpAt(request.options.deadline);
    after(SLOW_MS, () => void deadlineOf(reader, request).then(giveUpAt, () => {}));
    let isPastLimit = false;
    stdin
      .on("error", (error) => end({ code: "payload-invalid", message: `Stdin cannot be read (${codeOf(error)}).` }))
      .on("end", () => end())
      .on("data", (chunk: Buffer | string) => {
        silence.refresh();
        if (reader.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk)) return end();
        if (isPastLimit || !reader.excess) return;
        isPastLimit = true;
        after(REST_MS, end);
      });
  });
}
