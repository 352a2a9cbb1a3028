import { OTLPMetricExporter as JsonExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPMetricExporter as ProtobufExporter } from "@opentelemetry/exporter-metrics-otlp-proto";
import type { Resource } from "@opentelemetry/resources";
import { AggregationTemporality, MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import type { Env } from "../../base/env.js";
import { version } from "../../base/package.js";
import { dimensionsOf } from "./attributes.js";
import { deliver } from "./destination.js";
import type { Measurements } from "./measurements.js";

/** In seconds. The SDK's default buckets are made for milliseconds. */
const BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/**
 * A reader that is collected once. It reports deltas, because a process sees only one call, so a cumulative count would
 * always be 1.
 */
class DeltaReader extends MetricReader {
  constructor() {
    super({ aggregationTemporalitySelector: () => AggregationTemporality.DELTA });
  }
  protected override async onForceFlush() {}
  protected override async onShutdown() {}
}

export async function sendMetrics({ call, hooks }: Measurements, resource: Resource, env: Env): Promise<void> {
  const reader = new DeltaReader();
  const meter = new MeterProvider({ resource, readers: [reader] }).getMeter("hookrun", version());
  for (const { line } of call ? [call, ...hooks] : hooks) {
    const [name, dimensions] = [`hookrun.${line.type}`, dimensionsOf(line)];
    const what = line.type === "call" ? "calls" : "runs of hooks";
    meter.createCounter(`${name}.count`, { description: `The number of ${what}`, unit: "{run}" }).add(1, dimensions);
    meter
      .createHistogram(`${name}.duration`, {
        description: `The duration of ${what}`,
        unit: "s",
        advice: { explicitBucketBoundaries: BUCKETS },
      })
      .record(line.duration_ms / 1000, dimensions);
  }
  const { resourceMetrics } = await reader.collect();
  await deliver("METRICS", resourceMetrics, { "http/protobuf": ProtobufExporter, "http/json": JsonExporter }, env);
}
