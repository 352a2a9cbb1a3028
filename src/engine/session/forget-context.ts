import type { Thread } from "../../state/session.js";

/** The model has lost its history, so `session` context and `once` hooks are due again. */
export function forgetContext(thread: Thread): void {
  Object.assign(thread, { sent: {}, ran: [], restarted: undefined });
}
