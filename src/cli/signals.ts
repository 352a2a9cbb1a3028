/** Fires when this process is asked to end, so that it can first end its hooks and give its response. */
export function onTermination(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  return controller.signal;
}
