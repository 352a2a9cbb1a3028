import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { CallToolRequest, CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../base/package.js";
import { abortSignalOf, type Signal } from "../../base/signal.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Keepable } from "../warm-pool.js";
import type { Connection, Reachable } from "./connection.js";

/** How long a server gets to finish its work and exit, after its stdin closes. */
const EXIT_GRACE_MS = 500;
const NO_TIMEOUT = { timeout: LIMITS.durationMs };

/** A client and its connection. The handshake belongs to no call, so one that gives up does not fail the others. */
export class Session implements Keepable {
  connection: Connection | undefined;
  private readonly opened: Promise<Connection>;
  private readonly client: Promise<Client>;
  private isAbandoned = false;
  private hasFailed = false;

  constructor(server: Reachable) {
    this.opened = server.open().then((connection) => (this.connection = connection));
    this.client = this.opened.then(async (connection) => {
      // A server that was just launched starts up while the SDK loads.
      const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
      return connection.connect(async (transport) => {
        if (this.hasFailed) throw new Error("aborted");
        const client = new Client({ name: "hookrun", version: version() });
        await client.connect(transport, NO_TIMEOUT);
        return client;
      });
    });
    this.client.catch(() => (this.hasFailed = true));
  }

  get isUsable(): boolean {
    return !this.isAbandoned && !this.hasFailed && this.connection?.isOpen !== false;
  }

  call(params: CallToolRequest["params"], signal: Signal): Promise<CallToolResult> {
    return new Promise((resolve, reject) => {
      const abandon = () => {
        this.isAbandoned = true;
        this.connection?.abandon?.();
        reject(new Error("aborted"));
      };
      if (signal.aborted) return abandon();
      signal.addEventListener("abort", abandon);
      const request = (client: Client) => {
        this.connection?.begin();
        const options = { ...NO_TIMEOUT, signal: abortSignalOf(signal) };
        return client.callTool(params, undefined, options) as Promise<CallToolResult>;
      };
      this.client
        .then(request)
        .finally(() => signal.removeEventListener("abort", abandon))
        .then(resolve, reject);
    });
  }

  async end(withinMs = Infinity): Promise<void> {
    this.hasFailed = true;
    const connection = await this.opened.catch(() => undefined);
    await connection?.end(this.isAbandoned ? 0 : Math.max(0, Math.min(EXIT_GRACE_MS, withinMs)));
  }
}
