import { Trigger, type Signal } from "../protocol/signal.js";

/** Fires when this process is asked to end, so that it can first end its hooks and give its response. */
export function onTermination(): Signal {
  const trigger = new Trigger();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => trigger.abort());
  return trigger;
}
