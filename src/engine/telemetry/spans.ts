import { ROOT_CONTEXT, SpanStatusCode, trace, type Context } from "@opentelemetry/api";
import { TraceState } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import type { Resource } from "@opentelemetry/resources";
import { BasicTracerProvider, type ReadableSpan, type SpanProcessor } from "@opentelemetry/sdk-trace-base";
import type { Env } from "../../base/env.js";
import { randomId } from "../../base/fingerprint.js";
import { version } from "../../base/package.js";
import type { CallLine, HookLine } from "../../state/log.js";
import { spanAttributesOf } from "./attributes.js";
import { deliver } from "./destination.js";
import type { Measurements, TimedLine } from "./measurements.js";
import { traceOf } from "./trace.js";

/** Builds the spans of a finished call, with the ids that its hooks got in TRACEPARENT, and sends the sampled ones. */
export async function sendSpans({ context, call, hooks }: Measurements, resource: Resource, env: Env): Promise<void> {
  const { traceId, parentId, flags } = traceOf(env, context.run_id);
  const spans: ReadableSpan[] = [];
  let nextId = "";
  const tracer = new BasicTracerProvider({
    resource,
    idGenerator: { generateTraceId: () => traceId, generateSpanId: () => nextId },
    spanProcessors: [collectInto(spans)],
  }).getTracer("hookrun", version());

  const emit = (name: string, { line, startedAt, spanId }: TimedLine<CallLine | HookLine>, parent: Context) => {
    nextId = spanId ?? randomId();
    const span = tracer.startSpan(name, { startTime: new Date(startedAt), attributes: spanAttributesOf(line) }, parent);
    const failure = line.type === "call" ? line.error : line.failure && (line.reason ?? line.failure);
    if (failure) span.setStatus({ code: SpanStatusCode.ERROR, message: failure });
    span.end(new Date(startedAt + line.duration_ms));
  };

  const caller = parentId
    ? trace.setSpanContext(ROOT_CONTEXT, {
        traceId,
        spanId: parentId,
        traceFlags: parseInt(flags, 16),
        traceState: env.TRACESTATE ? new TraceState(env.TRACESTATE) : undefined,
        isRemote: true,
      })
    : ROOT_CONTEXT;
  if (call) emit(`hookrun ${context.event}`, call, caller);
  // A background hook reports from another process, so the hooks' parent is a stand-in for the call's span. It has the
  // same id and is sampled the same way, but it is never ended and so never sent.
  nextId = context.run_id;
  const ofCall = trace.setSpan(ROOT_CONTEXT, tracer.startSpan(`hookrun ${context.event}`, {}, caller));
  for (const hook of hooks) emit(`hook ${hook.line.hook}`, hook, ofCall);

  if (spans.length > 0)
    await deliver("TRACES", spans, { "http/protobuf": ProtobufExporter, "http/json": JsonExporter }, env);
}

const collectInto = (spans: ReadableSpan[]): SpanProcessor => ({
  onStart() {},
  onEnd: (span) => void spans.push(span),
  forceFlush: () => Promise.resolve(),
  shutdown: () => Promise.resolve(),
});
