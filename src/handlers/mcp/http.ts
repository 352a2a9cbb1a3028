import { setTimeout as sleep } from "node:timers/promises";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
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
  const transport = new StreamableHTTPClientTransport(target.url, {
    requestInit: { headers: target.headers },
    async fetch(url, init) {
      const reply = await fetch(url, { ...init, redirect: "manual" });
      // The SDK would otherwise follow a redirect within the same origin.
      if (reply.status >= 300 && reply.status < 400)
        throw new StreamableHTTPError(reply.status, "a redirect is not followed. Put the final address in url.");
      return reply.body
        ? new Response(reply.body.pipeThrough(new TransformStream({ transform: count })), reply)
        : reply;
    },
  });
  return {
    transport,
    explain(error) {
      if (size > LIMITS.answerBytes)
        return failed("oversized", `got more than ${LIMITS.answerBytes / MIB} MiB from its MCP server`);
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
