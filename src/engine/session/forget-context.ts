import type { Thread } from "../../state/session-record.js";

/** The model has lost its history, so `session` context and `once` hooks are due again. */
export function forgetContext(thread: Thread): void {
  Object.assign(thread, { sent: {}, ran: [], running: undefined, restarted: undefined });
}
