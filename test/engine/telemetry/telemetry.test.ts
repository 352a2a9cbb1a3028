import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, sandbox, says, until } from "../../support/sandbox.js";
import { attributesOf, collector, fieldsAt } from "./collector.js";

const [TRACE, PARENT] = ["1234567890abcdef1234567890abcdef", "00aa11bb22cc33dd"];
const traced = (hooks = {}) => {
  const box = sandbox();
  box.global({ hookSettings: { telemetry: true, defaultTimeout: 60 }, hooks });
  return box;
};
const noting = (id, more = {}) => ({ id, command: `echo $TRACEPARENT >>${id}`, ...more });
const failures = (box) =>
  box
    .log()
    .filter(({ type }) => type === "telemetry")
    .map(({ error }) => error);

test("each call and hook is a span in the caller's trace, and each hook is told its own", async () => {
  const otlp = await collector();
  const box = traced({
    PreToolUse: [
      noting("late", { execution: "non-blocking" }),
      noting("guard", { critical: true }),
      { id: "elsewhere", matcher: "Write", command: "true" },
      { id: "broken", command: "echo secret >&2; exit 7" },
      { id: "rewrite", command: says({ overrides: { tool_input: { command: "other secret" } } }) },
    ],
  });
  const env = { ...otlp.env, TRACEPARENT: `00-${TRACE}-${PARENT}-01`, OTEL_RESOURCE_ATTRIBUTES: "team=core" };
  const { run_id } = await box.fire("PreToolUse", { ...bash("cat secret"), session_id: "s" }, { env });
  await until(() => otlp.spans().length === 6 && otlp.requests.length === 4);

  const named = (name) => otlp.spans().filter((span) => span.name === name);
  const [call] = named("hookrun before-tool-call");
  expect(call).toMatchObject({ traceId: TRACE, spanId: run_id, parentSpanId: PARENT });
  expect(attributesOf(call)).toMatchObject({
    "session.id": "s",
    "gen_ai.tool.name": "Bash",
    "hookrun.decision": "none",
  });
  for (const id of ["late", "guard"]) {
    const spans = named(`hook ${id}`);
    expect(box.read(id)).toBe(spans.map(({ spanId }) => `00-${TRACE}-${spanId}-01\n`).join(""));
    for (const span of spans) expect(span).toMatchObject({ traceId: TRACE, parentSpanId: run_id });
  }
  expect(new Set(named("hook guard").map(({ spanId }) => spanId)).size).toBe(2);
  const [broken] = named("hook broken");
  expect(broken.status.code).toBe(2);
  expect(attributesOf(broken)).toMatchObject({ "error.type": "crash", "process.exit.code": 7 });
  expect(BigInt(broken.startTimeUnixNano)).toBeGreaterThan(BigInt(call.startTimeUnixNano));
  expect(otlp.resources()[0]).toMatchObject({ "service.name": "hookrun", team: "core" });
  expect(otlp.requests.map(({ body }) => body).join()).not.toContain("secret");

  const total = (name, kind, field) =>
    otlp
      .metrics()
      .filter((metric) => metric.name === name)
      .flatMap((metric) => metric[kind].dataPoints)
      .reduce((sum, point) => sum + point[field], 0);
  expect([total("hookrun.call.count", "sum", "asDouble"), total("hookrun.hook.count", "sum", "asDouble")]).toEqual([
    1, 5,
  ]);
  expect(total("hookrun.hook.duration", "histogram", "count")).toBe(5);
  expect(total("hookrun.call.duration", "histogram", "sum")).toBe(
    box.log().find(({ type }) => type === "call").duration_ms / 1000,
  );
  const DELTA = 1;
  for (const { sum, histogram } of otlp.metrics()) expect((sum ?? histogram).aggregationTemporality).toBe(DELTA);
});

test("otel.env replaces the caller's variables, and protobuf is the default", async () => {
  const [ours, theirs] = [await collector(), await collector()];
  const box = traced({ stop: { id: "check", command: "env >seen" } });
  const variables = `\uFEFFOTEL_EXPORTER_OTLP_ENDPOINT=${ours.url}\r\n# team\r\nexport OTEL_EXPORTER_OTLP_METRICS_HEADERS="x-key=ours"\r\n`;
  box.write(join(box.home, ".config/hookrun/otel.env"), variables);
  const env = { ...theirs.env, OTEL_EXPORTER_OTLP_HEADERS: "authorization=theirs", TRACEPARENT: "garbage" };
  await box.fire("stop", {}, { env });
  await until(() => ours.requests.length === 2);

  const [metrics, traces] = ours.requests.toSorted((a, b) => a.path.localeCompare(b.path));
  expect(fieldsAt(traces.body, [1, 2, 2, 5]).map(String)).toEqual(["hookrun stop", "hook check"]);
  const [traceId, spanId] = [1, 2].map((field) => fieldsAt(traces.body, [1, 2, 2, field])[1].toString("hex"));
  expect(box.read("seen")).toContain(`TRACEPARENT=00-${traceId}-${spanId}-01\n`);
  expect(box.read("seen")).not.toContain("x-key");
  expect(fieldsAt(metrics.body, [1, 2, 2, 1]).map(String)).toContain("hookrun.hook.duration");
  expect(metrics.headers["x-key"]).toBe("ours");
  expect(metrics.headers).not.toHaveProperty("authorization");
  expect(theirs.requests).toEqual([]);
});

test("no export for a workspace's setting or under OTEL_SDK_DISABLED, and no spans of an unsampled trace", async () => {
  const otlp = await collector();
  const untraced = sandbox();
  await untraced.workspace({ hookSettings: { telemetry: true }, hooks: { stop: noting("seen") } });
  const env = { ...otlp.env, TRACEPARENT: `00-${TRACE}-${PARENT}-00` };
  await untraced.fire("stop", {}, { env });
  expect(untraced.read("seen").trim()).toBe(env.TRACEPARENT);

  const box = traced({ stop: noting("seen") });
  await box.fire("stop", {}, { env: { ...otlp.env, OTEL_SDK_DISABLED: "true" } });
  await box.fire("stop", {}, { env });
  expect(box.read("seen")).toMatch(new RegExp(`${TRACE}-\\w{16}-00\n$`));
  const last = await box.fire("session-end", {}, { env: { ...otlp.env, OTEL_METRICS_EXPORTER: "none" } });
  await until(() => otlp.spans().length > 0 && otlp.metrics().length > 0);
  expect(otlp.spans()).toMatchObject([{ spanId: last.run_id }]);
  expect(otlp.requests).toHaveLength(2);
});

test("the call has ended while a silent collector still holds its export", async () => {
  const otlp = await collector({ status: null });
  const box = traced();
  const env = { ...otlp.env, OTEL_EXPORTER_OTLP_TIMEOUT: "600000" };
  expect(await box.fire("stop", {}, { env })).toMatchObject({ exitCode: 0, warnings: [] });
  await until(() => otlp.requests.length === 2);
  expect(failures(box)).toEqual([]);
  for (const { response } of otlp.requests) response.writeHead(400).end();
  await until(() => failures(box).length === 2);
});

test.each([
  ["a refusal", {}, "HTTP 401"],
  ["a closed port", { OTEL_EXPORTER_OTLP_TIMEOUT: "500" }, "ECONNREFUSED"],
  ["gRPC", { OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, "http/protobuf or http/json"],
])("%s is logged, without the variables", async (name, more, cause) => {
  const otlp = await collector({ status: 401 });
  if (name === "a closed port") otlp.close();
  const box = traced();
  const env = { ...otlp.env, OTEL_EXPORTER_OTLP_HEADERS: "authorization=secret", ...more };
  expect(await box.fire("stop", {}, { env })).toMatchObject({ exitCode: 0, warnings: [] });
  await until(() => failures(box).length === 2);
  expect((await box.run(["logs", "--failures"])).stdout).toContain(cause);
  expect(JSON.stringify(box.log())).not.toMatch(/secret|127\.0/);
});

test.each([
  ["  # Off for now\nOTEL_SDK_DISABLED=true\n", []],
  ["\n \t\nstray words\n\texport  OTEL_SDK_DISABLED = 'TRUE' # off", []],
  ["OTEL_SDK_DISABLED: true", []],
  ["OTEL_TRACES_EXPORTER=NONE", ["/v1/metrics"]],
  ["OTEL_TRACES_EXPORTER=console\nOTEL_METRICS_EXPORTER=console, OTLP", ["/v1/metrics"]],
  ["OTEL_TRACES_EXPORTER=\nOTEL_METRICS_EXPORTER=prometheus", ["/v1/traces"]],
])("with %j in otel.env, what is sent is %j", async (lines, paths) => {
  const otlp = await collector();
  const box = traced();
  box.write(join(box.home, ".config/hookrun/otel.env"), `OTEL_EXPORTER_OTLP_ENDPOINT=${otlp.url}\n${lines}`);
  // The exporting process inherits this descriptor's pipe, so `cat` ends when that process has.
  await box.shell("hookrun fire stop </dev/null 50>&1 | cat");
  expect(otlp.requests.map(({ path }) => path)).toEqual(paths);
});
