import type { Agent, IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import type { Env } from "../../base/env.js";
import { codeOf } from "../../base/errors.js";
import { version } from "../../base/package.js";
import type { Keepable } from "../warm-pool.js";
import { NoReply } from "./no-reply.js";

export interface Outgoing {
  method: string;
  headers: Record<string, string>;
  body?: Buffer | string;
  signal?: AbortSignal | null;
}

const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);
/** Many servers close a connection after five idle seconds. A request that crossed that could not be sent again. */
const IDLE_MS = 4000;
const BEFORE_SENDING = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"];

/** All of an environment that decides which way a request takes. */
export const proxySettingsOf = (env: Env): string =>
  JSON.stringify([...PROXY_VARIABLES, "no_proxy", "NO_PROXY"].map((name) => env[name]));

/**
 * Sends requests, directly or through the proxy that an environment names. It uses node:http and node:https, because
 * `fetch` takes several times as long to load, and knows no proxy.
 */
export class Connections implements Keepable {
  isUsable = true;
  private readonly agents = new Map<string, Agent>();
  private readonly ending = new AbortController();

  constructor(
    private readonly env: Env,
    private readonly keepAlive: boolean,
  ) {}

  /** Rejects with `NoReply`. A request of which anything has been sent is never sent again. */
  async send(url: URL, { body, headers, signal, method }: Outgoing): Promise<IncomingMessage> {
    const { request, Agent } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
    const proxies = PROXY_VARIABLES.some((name) => this.env[name]) ? await import("./proxy.js") : undefined;
    const proxy = proxies?.proxyFor(url, this.env);
    const way = `${url.protocol}${proxy?.variable ?? ""}`;
    const settings = this.keepAlive ? { keepAlive: true, timeout: IDLE_MS, maxFreeSockets: 8 } : {};
    const agent = this.agents.get(way) ?? proxy?.agentWith(settings, this.ending.signal) ?? new Agent(settings);
    this.agents.set(way, agent);
    const ours = { "accept-encoding": "identity", "user-agent": `hookrun/${version()}` };
    const options = { method, headers: { ...ours, ...headers }, agent, signal: signal ?? undefined };

    const tryOnce = () =>
      new Promise<IncomingMessage | undefined>((resolve, reject) => {
        let isSent = false;
        const outgoing = request(url, options, resolve).on("error", (error) => {
          if (!isSent && !signal?.aborted) return resolve(undefined);
          const code = codeOf(error) ?? "the request failed";
          const cause = proxy ? `${code}, through the proxy in ${proxy.variable}` : code;
          reject(new NoReply(cause, !BEFORE_SENDING.includes(code)));
        });
        // A request that waits for a proxy's tunnel reports no abort by itself.
        const abort = () => reject(new NoReply("aborted", true));
        signal?.addEventListener("abort", abort);
        outgoing.on("close", () => signal?.removeEventListener("abort", abort));
        const write = () => void (outgoing.destroyed || ((isSent = true), outgoing.end(body)));
        // A whole turn of the event loop shows whether the other side has closed a kept connection.
        if (outgoing.reusedSocket) setImmediate(() => setImmediate(write));
        else write();
      });
    while (this.isUsable) {
      const reply = await tryOnce();
      if (reply) return reply;
    }
    throw new NoReply("the connection was ended", false);
  }

  end(): Promise<void> {
    this.isUsable = false;
    this.ending.abort();
    for (const agent of this.agents.values()) agent.destroy();
    return Promise.resolve();
  }
}

const DECOMPRESSORS = new Map([
  ["gzip", "createUnzip"],
  ["x-gzip", "createUnzip"],
  ["deflate", "createUnzip"],
  ["br", "createBrotliDecompress"],
] as [string, "createUnzip" | "createBrotliDecompress"][]);

/** Some servers compress a reply without being asked to. */
export async function decompressed(reply: IncomingMessage): Promise<Readable> {
  const create = DECOMPRESSORS.get(reply.headers["content-encoding"]?.toLowerCase() ?? "");
  // An error reaches the reader of the last stream.
  return create ? pipeline(reply, (await import("node:zlib"))[create](), () => {}) : reply;
}
