import { stripVTControlCharacters } from "node:util";
import { codeOf } from "../../base/errors.js";
import type { Failure } from "../../protocol/failure.js";
import { LIMITS, MIB } from "../../protocol/limits.js";
import type { EndedProcess } from "../process/supervise.js";
import type { HostReply } from "./loaded-plugin.js";

export interface HostResult {
  reply: HostReply;
  stderr: string;
}

export type HostEnding = Pick<EndedProcess, "exit" | "error" | "overflowed">;

/** Why a module's process has given no reply. */
export function withoutReply(
  { exit, error, overflowed, stderr }: HostEnding & { stderr: string },
  awaited: "answered" | "had loaded",
): HostResult {
  const failure: Failure = overflowed
    ? { code: "oversized", cause: `answered with more than ${LIMITS.answerBytes / MIB} MiB` }
    : error
      ? { code: "launch", cause: `could not start: ${codeOf(error)}` }
      : {
          code: "crash",
          cause: `${typeof exit === "string" ? `was killed by ${exit}` : `exited with code ${exit}`} before it ${awaited}`,
          detail: stripVTControlCharacters(stderr).trim().slice(-500) || undefined,
        };
  return { reply: { failure }, stderr };
}
