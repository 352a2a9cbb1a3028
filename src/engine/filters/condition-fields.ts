import { currentBranch } from "../../paths/git-branch.js";
import type { Hook } from "../../protocol/hook.js";
import type { Payload } from "../../protocol/payload.js";
import type { Call } from "../call.js";

/** What a condition can read beside the payload. A field of the same name that the caller sends takes its place. */
export function conditionFields({ conditionReads = [] }: Hook, payload: Payload, call: Call): object {
  // A variable that is not set reads as empty, as in a shell, unless the condition asks whether it is set.
  const unset = conditionReads.flatMap((field) => (field.startsWith("env.") ? [[field.slice("env.".length), ""]] : []));
  return {
    ...(conditionReads.includes("env") && { env: { ...Object.fromEntries(unset), ...call.env } as object }),
    ...(conditionReads.includes("git") && { git: { branch: currentBranch(payload.cwd) ?? "" } }),
  };
}
