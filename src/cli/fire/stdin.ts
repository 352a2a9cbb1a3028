import type { Call } from "../../engine/call.js";
import { formatDuration } from "../../protocol/duration.js";
import { codeOf, HookrunError } from "../../protocol/errors.js";
import type { EventSpec } from "../../protocol/events.js";
import { PayloadReader } from "../../protocol/payload-reader.js";

/** How long an open stdin may stay silent before its payload is given up on. */
const SILENCE_MS = 5000;

/** The JSON value on stdin, as soon as it is whole, or an Error that says why there is none. It never rejects. */
export function readPayload(event: EventSpec, call: Pick<Call, "signal" | "deadlineMs" | "dryRun">): Promise<unknown> {
  const reader = new PayloadReader();
  const patience = Math.min(SILENCE_MS, call.deadlineMs ?? Infinity);
  return new Promise((resolve) => {
    const end = (value: () => unknown) => {
      clearTimeout(silence);
      process.stdin.pause().removeAllListeners("data").removeAllListeners("end");
      try {
        resolve(value());
      } catch (error) {
        resolve(error);
      }
    };
    const refuse = (code: HookrunError["code"], message: string) => end(() => new HookrunError(code, message));
    const silence = setTimeout(
      refuse,
      patience,
      "payload-invalid",
      `No whole payload arrived on stdin within ${formatDuration(patience)}. Send one JSON object, or close stdin.`,
    );
    call.signal?.addEventListener("abort", () => refuse("aborted", "The call was cancelled."));
    process.stdin
      .on("error", (error) => refuse("payload-invalid", `Stdin cannot be read (${codeOf(error)}).`))
      .on("end", () => {
        if (!reader.isEmpty) end(() => reader.value());
        else if (event.gate && !call.dryRun)
          refuse("payload-invalid", `Stdin is empty. ${event.name} needs a payload with tool_name and tool_input.`);
        else end(() => ({}));
      })
      .on("data", (chunk: Buffer) => {
        silence.refresh();
        if (reader.push(chunk)) end(() => reader.value());
      });
  });
}
