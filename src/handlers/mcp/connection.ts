import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { AttemptResult } from "../../protocol/outcome.js";

/** A way to one server, for one call. */
export interface Connection {
  transport: Transport;
  /** Why the call failed, if the cause lies in the connection. */
  explain(error: unknown): AttemptResult | undefined;
  /** Ends all that was started. It never rejects. */
  end(): Promise<void>;
}
