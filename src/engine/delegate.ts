import type { OutsideAttempt } from "../handlers/handler.js";
import type { listHandlers } from "../handlers/module/index.js";
import type { AttemptResult } from "../protocol/outcome.js";
import type { launchSupervisor } from "./background/launch.js";

/** Each way in which a call starts a process or opens a connection. A server does these on the call's behalf. */
export interface Delegate {
  handle: (attempt: OutsideAttempt) => Promise<AttemptResult>;
  listHandlers: typeof listHandlers;
  launchSupervisor: typeof launchSupervisor;
}
