import type { Readable } from "node:stream";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { decompressed, type Connections } from "./connections.js";

const WITHOUT_BODY = [202, 204, 205, 304];

/** The `fetch` that the MCP SDK is given. It follows no redirect, and sends only text and forms. */
export const fetchOver =
  (connections: Connections): FetchLike =>
  async (url, { method = "GET", headers, body, signal } = {}) => {
    const reply = await connections.send(new URL(url), {
      method,
      headers: { accept: "*/*", ...Object.fromEntries(new Headers(headers)) },
      body: (body as string | URLSearchParams | null | undefined)?.toString(),
      signal,
    });
    const init = {
      status: reply.statusCode,
      headers: Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]),
    };
    // A body that is cancelled takes its connection with it. One that is read to its end does not.
    if (WITHOUT_BODY.includes(reply.statusCode ?? 0)) return (reply.resume(), new Response(null, init));
    return new Response(webStreamOf(await decompressed(reply)), init);
  };

/** On Node 20, the stream of `Readable.toWeb` can throw an uncaught error when it is cancelled. */
function webStreamOf(body: Readable): ReadableStream<Uint8Array> {
  const chunks = body.on("error", () => {})[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  return new ReadableStream({
    async pull(stream) {
      const { value } = await chunks.next();
      if (value) stream.enqueue(value);
      else stream.close();
    },
    cancel: () => void body.destroy(),
  });
}
