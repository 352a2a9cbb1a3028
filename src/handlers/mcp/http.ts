import { setTimeout as sleep } from "node:timers/promises";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { codeOf } from "../../base/errors.js";
import type { Endpoint } from "../../protocol/hook.js";
import { LIMITS, MIB } from "../../protocol/limits.js";
import { failed, type AttemptResult } from "../../protocol/outcome.js";
import { targetOf, type Variables } from "../endpoint.js";
import type { OutsideAttempt } from "../handler.js";
import type { Connection } from "./connection.js";

/** How long to wait for the request that ends the MCP session. */
const END_SESSION_TIMEOUT_MS = 100;

export function connect(
  server: Endpoint,
  variables: Variables,
  { signal }: OutsideAttempt,
): Connection | AttemptResult {
  const target = targetOf(server, variables);
  if (!("url" in target)) return target;
  let size = 0;
  const count = (chunk: Uint8Array, stream: TransformStreamDefaultController<Uint8Array>) => {
    if ((size += chunk.length) <= LIMITS.answerBytes) stream.enqueue(chunk);
    else void transport.close();
  };
  /** The request that has no response yet. If its server numbers its events, it may end a stream to have it resumed. */
  let awaited: { id: unknown; resumable?: boolean } | undefined;
  let lost = false;
  /** The SDK would wait for ever for a response whose stream has gone. It first gets to read what has arrived. */
  const giveUp = (request: typeof awaited, wasCut: boolean) =>
    setImmediate(() => {
      if (!request || request !== awaited || (request.resumable && !wasCut)) return;
      lost = true;
      void transport.close();
    });
  const transport = new StreamableHTTPClientTransport(target.url, {
    requestInit: { headers: target.headers },
    async fetch(url, init) {
      const isResuming = new Headers(init?.headers).has("last-event-id");
      const request = init?.method === "POST" || isResuming ? awaited : undefined;
      const reply = await fetch(url, { ...init, redirect: "manual" }).catch((error: unknown) => {
        if (isResuming) giveUp(request, true);
        throw error;
      });
      if (isResuming && !reply.ok) giveUp(request, true);
      // The SDK would otherwise follow a redirect within the same origin.
      if (reply.status >= 300 && reply.status < 400)
        throw new StreamableHTTPError(reply.status, "a redirect is not followed. Put the final address in url.");
      if (!reply.body) return reply;
      const { readable, writable } = new TransformStream({ transform: count });
      const isStream = reply.status === 200 && /^text\/event-stream/i.test(reply.headers.get("content-type") ?? "");
      void reply.body.pipeTo(writable).then(
        () => isStream && giveUp(request, false),
        () => isStream && giveUp(request, true),
      );
      return new Response(readable, reply);
    },
  });
  const send = transport.send.bind(transport);
  transport.send = (message: JSONRPCMessage, options) => {
    if (!("method" in message && "id" in message)) return send(message, options);
    const request = (awaited = { id: message.id, resumable: false as boolean });
    return send(message, { ...options, onresumptiontoken: () => (request.resumable = true) });
  };
  // The client calls this before its own handler.
  transport.onmessage = (message) => {
    if (!("method" in message) && message.id === awaited?.id) awaited = undefined;
  };
  return {
    transport,
    explain(error) {
      if (size > LIMITS.answerBytes)
        return failed("oversized", `got more than ${LIMITS.answerBytes / MIB} MiB from its MCP server`);
      if (lost) return failed("service", "lost its MCP server, whose stream ended without a response");
      if (error instanceof StreamableHTTPError && Number(error.code) > 0)
        return failed("service", `got HTTP ${error.code} from its MCP server`, variables.quote(error.message));
      const code = codeOf((error as Error).cause);
      return code === undefined ? undefined : failed("service", `got no reply from its MCP server (${code})`);
    },
    async end() {
      if (!signal.aborted)
        await Promise.race([transport.terminateSession().catch(() => {}), sleep(END_SESSION_TIMEOUT_MS)]);
      await transport.close();
    },
  };
}
