import { randomId } from "../base/fingerprint.js";
import type { ContextEntry, ErrorReport, HookReport, Response, Warning } from "../generated/response.js";

export type { ContextEntry, ErrorReport, HookReport, Response, Warning };

/** A response with these fields. The others have the values of a call in which no hook ran. */
export function createResponse(event: string, { error, dry_run, ...fields }: Partial<Response> = {}): Response {
  return {
    version: 1,
    event,
    run_id: randomId(),
    decision: "none",
    reason: null,
    halt: false,
    context: [],
    overrides: {},
    summary: null,
    data: {},
    messages: [],
    warnings: [],
    hooks: [],
    duration_ms: 0,
    ...fields,
    ...(error && { error }),
    ...(dry_run && { dry_run }),
  };
}

/** 0 means go ahead, 2 deny or halt, 3 ask, and 1 that hookrun could not do its job. A decision outranks an error. */
export function exitCodeOf(response: Response): number {
  if (response.decision === "deny" || response.halt) return 2;
  if (response.decision === "ask") return 3;
  return response.error ? 1 : 0;
}

export const CONTEXT_SEPARATOR = "\n\n";
export const STALE_MARK = "[from an earlier call; may be out of date]\n";

/** The context as one text, for a caller that takes a single string. It fits the budget. */
export const contextText = (response: Pick<Response, "context">): string =>
  response.context.map(({ text, stale }) => (stale ? STALE_MARK + text : text)).join(CONTEXT_SEPARATOR);
