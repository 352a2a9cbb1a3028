import { hostname } from "node:os";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import type { Env } from "../../base/env.js";
import { version } from "../../base/package.js";
import { HookrunError } from "../../protocol/errors.js";
import { writeLog } from "../../state/log.js";
import type { Store } from "../../state/store.js";
import { adoptVariables } from "./destination.js";
import { isSilenced, type Measurements } from "./measurements.js";
import { sendMetrics } from "./metrics.js";
import { sendSpans } from "./spans.js";

/** Exports over OTLP, and logs what did not arrive. Only the supervisor may call it: it changes `process.env`. */
export async function send(measurements: Measurements, callerEnv: Env, store: Store): Promise<void> {
  if (isSilenced(callerEnv) || (!measurements.call && measurements.hooks.length === 0)) return;
  const logFailure = (what: string) => (error: unknown) => {
    const line = {
      type: "telemetry" as const,
      ...measurements.context,
      error: `${what} were not sent: ${causeOf(error)}`,
    };
    writeLog(store, [{ line, level: "error", threshold: "error" }]);
  };
  try {
    const env = adoptVariables(callerEnv);
    if (isSilenced(env)) return;
    const ours = { "service.name": "hookrun", "service.version": version(), "host.name": hostname() };
    const resource = defaultResource()
      .merge(resourceFromAttributes(ours))
      .merge(detectResources({ detectors: [envDetector] }));
    await Promise.all([
      sendSpans(measurements, resource, env).catch(logFailure("Spans")),
      sendMetrics(measurements, resource, env).catch(logFailure("Metrics")),
    ]);
  } catch (error) {
    logFailure("Spans and metrics")(error);
  }
}

/** Describes a failed export without the library's own message, which may quote an address or a header. */
function causeOf(error: unknown): string {
  if (error instanceof HookrunError) return error.message;
  const { code } = (error ?? {}) as { code?: string | number };
  if (typeof code === "number") return `the collector answered HTTP ${code}.`;
  return code ? `the request failed (${code}).` : "the collector is busy, or did not answer in time.";
}
