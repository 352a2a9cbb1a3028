import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { FetchLike, Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { codeOf } from "../../base/errors.js";
import type { RemoteServer } from "../../protocol/hook.js";
import { LIMITS, MIB } from "../../protocol/limits.js";
import { failed, type AttemptResult } from "../../protocol/outcome.js";
import { targetOf, type HttpTarget, type Variables } from "../endpoint.js";
import type { OutsideAttempt } from "../handler.js";
import { Connections } from "../network/connections.js";
import { fetchOver } from "../network/fetch.js";
import { NoReply } from "../network/no-reply.js";
import type { Connection, Reachable } from "./connection.js";
import { accountOf, type Account } from "./oauth/account.js";
import { NotAuthorized } from "./oauth/not-authorized.js";
import { withTokens } from "./oauth/tokens.js";

/** How long to wait for the request that ends the MCP session. */
const END_SESSION_TIMEOUT_MS = 100;
/** How a server that speaks only SSE refuses the first request of streamable HTTP. */
const NOT_STREAMABLE = [400, 404, 405];
/** How a server refuses a session that it has forgotten, or that is another user's. The specification asks for 404. */
const UNKNOWN_SESSION = [400, 401, 403, 404, 410];

export function reach(
  name: string,
  server: RemoteServer,
  variables: Variables,
  { hook, env }: Pick<OutsideAttempt, "hook" | "env">,
): Reachable | AttemptResult {
  const target = targetOf(server, variables);
  if (!("url" in target)) return target;
  const account = accountOf(name, server, target, variables, env);
  const folder = hook.scope === "workspace" ? hook.root : undefined;
  const open = () => new RemoteConnection(server, target, variables, new Connections(env, true), account, folder);
  return variables.missing() ?? { open: () => Promise.resolve(open()) };
}

/** A session over streamable HTTP or SSE, with one request at a time. */
class RemoteConnection implements Connection {
  isOpen = true;
  private transport: Transport | undefined;
  private readonly request: FetchLike;
  private size = 0;
  /** The request that has no response yet. If its server numbers its events, it may end a stream to have it resumed. */
  private awaited: { id: unknown; isPosted?: boolean; lastEvent?: string; streams: AbortController } | undefined;
  /** Ends the streams of the last request, which a server may leave open after its response. */
  private lastStreams: AbortController | undefined;
  /** What has gone wrong for this call. The SDK's SSE transport keeps neither a status nor a cause in its errors. */
  private trouble: { status?: number; error?: unknown; isLost?: boolean } = {};

  constructor(
    private readonly server: RemoteServer,
    private readonly target: HttpTarget,
    private readonly variables: Variables,
    private readonly connections: Connections,
    account: Account | undefined,
    private readonly folder: string | undefined,
  ) {
    this.request = account ? withTokens(fetchOver(connections), account) : fetchOver(connections);
  }

  async connect(greet: (transport: Transport) => Promise<Client>): Promise<Client> {
    if (this.server.sse) return greet(await this.sse());
    try {
      return await greet(this.streamable());
    } catch (refusal) {
      if (!NOT_STREAMABLE.includes(this.trouble.status ?? 0)) throw refusal;
      const { trouble } = this;
      [this.trouble, this.isOpen, this.awaited] = [{}, true, undefined];
      return greet(await this.sse()).catch((error: unknown) => {
        if (this.trouble.error instanceof NotAuthorized) throw error;
        this.trouble = trouble;
        throw refusal;
      });
    }
  }

  begin(): void {
    [this.size, this.trouble] = [0, {}];
  }

  wasNotActedOn(): boolean {
    const { status = 0, error } = this.trouble;
    return UNKNOWN_SESSION.includes(status) || (error instanceof NoReply && !error.mayHaveArrived);
  }

  explain(thrown: unknown): AttemptResult | undefined {
    const { status, error = thrown, isLost } = this.trouble;
    if (this.size > LIMITS.answerBytes)
      return failed("oversized", `got more than ${LIMITS.answerBytes / MIB} MiB from its MCP server`);
    if (isLost) return failed("service", "lost its MCP server, whose stream ended without a response");
    if (error instanceof NotAuthorized) return error.failureIn(this.folder);
    if (status !== undefined)
      return failed(
        "service",
        `got HTTP ${status} from its MCP server`,
        this.variables.quote((thrown as Error).message),
      );
    const cause = error instanceof NoReply ? error.message : codeOf(error);
    return typeof cause === "string" ? failed("service", `got no reply from its MCP server (${cause})`) : undefined;
  }

  async end(graceMs: number): Promise<void> {
    const { transport } = this;
    this.isOpen = false;
    if (graceMs > 0 && transport instanceof StreamableHTTPClientTransport)
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(END_SESSION_TIMEOUT_MS)]);
    await transport?.close();
    await this.connections.end();
  }

  private streamable(): Transport {
    const fetch: FetchLike = async (url, init) => {
      const lastEvent = new Headers(init?.headers).get("last-event-id");
      const isResuming = lastEvent === this.awaited?.lastEvent;
      const request = init?.method === "POST" || isResuming ? this.awaited : undefined;
      /** The SDK would wait for ever for a response whose stream has gone. It first gets to read what has arrived. */
      const giveUp = (wasCut: boolean) =>
        setImmediate(() => request && request === this.awaited && (wasCut || !request.lastEvent) && this.lose());
      // The stream of the server's own messages may fail, and the session is no worse for it.
      const matters = init?.method === "POST";
      const reply = await this.fetch(url, init, matters, giveUp, request?.streams.signal).catch((error: unknown) => {
        if (isResuming) giveUp(true);
        throw error;
      });
      if (isResuming && !reply.ok) giveUp(true);
      return reply;
    };
    const { url, headers } = this.target;
    return this.watch(new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch }));
  }

  private async sse(): Promise<Transport> {
    const { SSEClientTransport } = await import("@modelcontextprotocol/sdk/client/sse.js");
    // The session ends with its one stream. The SDK would open another, on which no handshake has been made.
    let onLost = () => {};
    const lost = new Promise<never>((_, reject) => (onLost = () => reject(new Error("The stream has ended."))));
    lost.catch(() => {});
    const onEnd = () => {
      this.isOpen = false;
      setImmediate(() => (this.lose(), onLost()));
    };
    const fetch: FetchLike = (url, init) => this.fetch(url, init, true, init?.method === "POST" ? undefined : onEnd);
    const { url, headers } = this.target;
    const transport = new SSEClientTransport(url, { requestInit: { headers }, fetch });
    const start = transport.start.bind(transport);
    transport.start = () => Promise.race([start(), lost]);
    return this.watch(transport);
  }

  /** Keeps track of the request that has no response yet. */
  private watch(transport: Transport): Transport {
    const send = transport.send.bind(transport);
    transport.send = (message: JSONRPCMessage, options) => {
      if (!("method" in message && "id" in message)) return send(message, options);
      this.lastStreams?.abort();
      const request: typeof this.awaited = { id: message.id, streams: (this.lastStreams = new AbortController()) };
      this.awaited = request;
      return send(message, { ...options, onresumptiontoken: (token) => (request.lastEvent = token) });
    };
    // The client calls this before its own handler.
    transport.onmessage = (message) => {
      if (!("method" in message) && message.id === this.awaited?.id) this.awaited = undefined;
    };
    return (this.transport = transport);
  }

  private async fetch(
    url: string | URL,
    init: RequestInit | undefined,
    matters: boolean,
    onStreamEnd?: (wasCut: boolean) => unknown,
    signal?: AbortSignal,
  ): Promise<Response> {
    // Only the first request of a call tells whether the server has acted on it. A later one answers the server.
    const isFirst = !this.awaited?.isPosted;
    if (matters && this.awaited) this.awaited.isPosted = true;
    const note = (trouble: typeof this.trouble) => {
      if (!matters) return;
      this.isOpen = false;
      if (isFirst) Object.assign(this.trouble, trouble);
    };
    const reply = await this.request(url, init).catch((error: unknown) => {
      note({ error });
      throw error;
    });
    if (!reply.ok) note({ status: reply.status });
    // The SDK would otherwise follow a redirect within the same origin.
    if (reply.status >= 300 && reply.status < 400) {
      await reply.body?.cancel();
      throw new StreamableHTTPError(reply.status, "a redirect is not followed. Put the final address in url.");
    }
    if (!reply.body) return reply;
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) =>
        (this.size += chunk.length) <= LIMITS.answerBytes ? stream.enqueue(chunk) : this.lose(),
    });
    const isStream = reply.status === 200 && /^text\/event-stream/i.test(reply.headers.get("content-type") ?? "");
    void reply.body.pipeTo(writable, { signal }).then(
      () => isStream && onStreamEnd?.(false),
      () => isStream && onStreamEnd?.(true),
    );
    return new Response(readable, reply);
  }

  private lose(): void {
    this.isOpen = false;
    this.trouble.isLost = true;
    void this.transport?.close();
  }
}
