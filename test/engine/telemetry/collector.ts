import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** An OTLP receiver on loopback. With `status: null` it never answers. */
export async function collector({ status = 200 } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: await buffer(request), response });
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close(), server.closeAllConnections());
  onTestFinished(close);
  const bodies = (path) => requests.filter((request) => request.path === path).map(({ body }) => JSON.parse(body));
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    close,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" },
    resources: () => bodies("/v1/traces").map(({ resourceSpans }) => attributesOf(resourceSpans[0].resource)),
    spans: () => bodies("/v1/traces").flatMap(({ resourceSpans }) => resourceSpans[0].scopeSpans[0].spans),
    metrics: () => bodies("/v1/metrics").flatMap(({ resourceMetrics }) => resourceMetrics[0].scopeMetrics[0].metrics),
  };
}

export const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** The bytes at a path of field numbers in a protobuf message. */
export function fieldsAt(message, [wanted, ...rest]) {
  const found = [];
  let at = 0;
  const varint = () => (message[at] < 128 ? message[at++] : message[at++] - 128 + 128 * varint());
  while (at < message.length) {
    const tag = varint();
    const length = { 0: () => (varint(), 0), 1: () => 8, 2: varint, 5: () => 4 }[tag & 7]();
    if (tag >> 3 === wanted) found.push(message.subarray(at, at + length));
    at += length;
  }
  return rest.length === 0 ? found : found.flatMap((inner) => fieldsAt(inner, rest));
}
