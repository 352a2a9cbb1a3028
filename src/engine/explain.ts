import type { Effects } from "../protocol/effects.js";
import { PastLimit } from "../protocol/errors.js";
import { effectsOf } from "../shell/effects.js";
import { readToolCall } from "../shell/read.js";
import { startCall, type CallRequest, type CallResult } from "./call.js";
import { fire } from "./fire.js";
import { completePayload } from "./complete-payload.js";

type Where = Pick<CallRequest, "env" | "cwd" | "configFile" | "host" | "trust">;

/** Judges a shell command as a tool call. No process is started and no state changes. */
export async function explainCall(command: string, where: Where): Promise<CallResult & { effects: Effects }> {
  const input = { tool_name: "Bash", tool_input: { command }, cwd: where.cwd };
  const request = { ...where, event: "before-tool-call", payload: input, dryRun: true, answersInProcess: true };
  const result = await fire(request);
  const projectDir = result.config?.projectDir ?? where.cwd;
  const payload = completePayload(input, startCall(request), { host: where.host, sequence: 0, projectDir });
  try {
    return { ...result, effects: effectsOf(readToolCall(payload, where.env)) };
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    return { ...result, effects: { commands: [], reads: [], writes: [], deletes: [], unclear: [command] } };
  }
}
