import { setMaxListeners } from "node:events";

/** Fires when this process is asked to end, so that it can first end its hooks and give its response. */
export function onTermination(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  // Each running hook listens, and Node would print a warning for the eleventh.
  setMaxListeners(0, controller.signal);
  return controller.signal;
}
