import type { ErrorReport } from "../generated/response.js";

/** A reason why hookrun cannot do its job, worded for the user. Any other exception is an internal error. */
export class HookrunError extends Error {
  constructor(
    readonly code: ErrorReport["code"],
    message: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system or library error, such as ENOENT. */
export const codeOf = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;

export function reportOf(error: unknown): ErrorReport {
  if (error instanceof HookrunError) return { code: error.code, message: error.message };
  return { code: "internal", message: `Internal error: ${messageOf(error)}` };
}
