import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { AttemptResult } from "../../protocol/outcome.js";

/** A connection to one MCP server, which lasts for one tool call. */
export interface Connection {
  transport: Transport;
  /** Why the call failed, if the cause lies in the connection. */
  explain(error: unknown): AttemptResult | undefined;
  /** Closes the transport and ends any process that was started for it. It never rejects. */
  end(): Promise<void>;
}
