import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { AttemptResult } from "../../protocol/outcome.js";

/** A connection to one MCP server. It lasts for one tool call, unless a server keeps it warm. */
export interface Connection {
  readonly isOpen: boolean;
  /** Has `greet` make the handshake on a transport. */
  connect(greet: (transport: Transport) => Promise<Client>): Promise<Client>;
  /** Called before each tool call, so that limits and messages count from there. */
  begin(): void;
  /** Called when a tool call is given up, which may mean that the server hangs. */
  abandon?(): void;
  /** Whether this error of a tool call shows that the server has not acted on it. */
  wasNotActedOn(error: unknown): boolean;
  /** Why the call failed, if the cause lies in the connection. */
  explain(error: unknown): AttemptResult | undefined;
  /** Closes the transport and ends any process that was started for it, which has `graceMs`. It never rejects. */
  end(graceMs: number): Promise<void>;
}

/** A server whose variables have been filled in. */
export interface Reachable {
  open(): Promise<Connection>;
}
