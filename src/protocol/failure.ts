import type { WarningCode } from "../generated/response.js";

export interface Failure {
  code: WarningCode;
  /** Completes "Hook X …". It is logged and may reach the model, so it holds no hook output and no hint. */
  cause: string;
  /** What the hook printed, or how to recover. For the user alone. */
  detail?: string;
  /** The fault lies with the caller, and not with the hook. */
  isElsewhere?: boolean;
}
