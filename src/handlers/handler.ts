import type { Action, Env, Hook } from "../protocol/hook.js";
import type { Result } from "../protocol/outcome.js";
import type { Payload } from "../protocol/payload.js";
import type { Signal } from "../protocol/signal.js";
import { runCommand } from "./command.js";

/** One attempt at one hook. */
export interface Attempt {
  readonly hook: Hook;
  readonly payload: Payload;
  /** The payload as a line of JSON, shared by the hooks that get the same one. */
  readonly input: () => Buffer;
  /** The caller's environment with the hook's variables added. */
  readonly env: Env;
  /** Fires on timeout and cancellation. The handler then ends all that it started and returns, within 200 ms. */
  readonly signal: Signal;
  /** No agent is waiting for this hook. */
  readonly background: boolean;
}

/** A way to run a hook. Timeouts, retries, fallbacks, trust and logs are the engine's; a throw counts as a crash. */
export type Handler<Kind extends Action["kind"]> = (
  action: Extract<Action, { kind: Kind }>,
  attempt: Attempt,
) => Promise<Result>;

export async function handle(attempt: Attempt): Promise<Result> {
  const { action } = attempt.hook;
  switch (action.kind) {
    case "command":
      return runCommand(action, attempt);
    case "answer":
      return { answer: action.answer };
    case "http":
      return (await import("./http.js")).postPayload(action, attempt);
    case "mcp":
      return (await import("./mcp.js")).callTool(action, attempt);
    case "module":
      return (await import("./module.js")).runModule(action, attempt);
    case "invalid":
      return { failure: { code: "invalid-hook", cause: "has an error in its config", detail: action.problem } };
  }
}
