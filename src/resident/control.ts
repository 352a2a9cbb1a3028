import { connect } from "node:net";
import { isObject, tryParse } from "../base/json.js";
import type { Address } from "./address.js";

/** What a server says of itself. */
export interface ServerStatus {
  pid: number;
  version: string;
  build: string;
  uptime_ms: number;
  /** It exits after this long without a call. */
  idle_limit_ms: number;
  calls: number;
  running_calls: number;
  workers: number;
  /** The MCP servers and modules that it keeps loaded. */
  warm: number;
  memory_bytes: number;
}

const PATIENCE_MS = 2000;
const MAX_REPLY_CHARS = 4096;

/** Gives a server an order, and resolves to its status. Undefined if it does not answer, or cannot prove itself. */
export function order(address: Address, what: "status" | "stop"): Promise<ServerStatus | undefined> {
  return new Promise((resolve) => {
    let received = "";
    let isProven = false;
    const socket = connect(address.port, "127.0.0.1").setEncoding("utf8");
    const timer = setTimeout(() => socket.destroy(), PATIENCE_MS);
    socket.write(`${address.knock}\n`);
    socket.on("error", () => {});
    socket.on("data", (text: string) => {
      received += text;
      if (received.length > MAX_REPLY_CHARS) socket.destroy();
      if (isProven || !received.startsWith(`${address.proof} `)) return;
      isProven = true;
      socket.write(`${what}:`);
    });
    socket.on("close", () => {
      clearTimeout(timer);
      const status = isProven && tryParse(received.slice(received.indexOf("\n")));
      resolve(isObject(status) ? (status as unknown as ServerStatus) : undefined);
    });
  });
}
