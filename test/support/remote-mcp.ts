import { randomUUID } from "node:crypto";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer } from "../../fixtures/servers/mcp.mjs";

/** The fixture's tools as an HTTP handler with sessions, over streamable HTTP or over SSE alone. */
export function remoteMcp(type = "http") {
  const remote = { sessions: new Map(), opened: 0, handle };
  async function handle(request, response) {
    const id = request.headers["mcp-session-id"] ?? new URL(request.url, "http://any").searchParams.get("sessionId");
    const known = remote.sessions.get(id);
    if (known)
      return type === "sse" ? known.handlePostMessage(request, response) : known.handleRequest(request, response);
    if (id) return response.writeHead(404).end();
    if (type === "sse" && request.method !== "GET") return response.writeHead(405).end();
    const fresh = randomUUID();
    const transport =
      type === "sse"
        ? new SSEServerTransport("/hook", response)
        : new StreamableHTTPServerTransport({ sessionIdGenerator: () => fresh });
    remote.opened++;
    remote.sessions.set(transport.sessionId ?? fresh, transport);
    await createServer().connect(transport);
    if (type !== "sse") await transport.handleRequest(request, response);
  }
  return remote;
}

/** A config whose one hook has the server say "hi". */
export const saysHi = (server) => ({
  mcpServers: { s: server },
  hooks: { Stop: { mcp: { server: "s", tool: "say", arguments: { text: "hi" } }, timeout: 40 } },
});
