import { formatDuration } from "../../../base/duration.js";
import { plural } from "../../../base/text.js";
import { findServers, stopServer, type FoundServer } from "../../../resident/servers.js";
import { userStore } from "../../location.js";
import { printJson } from "../../terminal/style.js";

const NONE = "No server is running. After `hookrun install --resident`, the next call starts one.";

export async function status({ json }: { json?: boolean }): Promise<void> {
  const servers = await findServers(userStore(true));
  if (!json) return console.log(servers.map(describeServer).join("\n") || NONE);
  printJson({
    running: servers.length > 0,
    servers: servers.map(({ address, status }) => ({ pid: address.pid, responding: status !== undefined, ...status })),
  });
}

export async function stop({ json }: { json?: boolean }): Promise<void> {
  const servers = await findServers(userStore(true));
  const stopped = await Promise.all(
    servers.map(async (server) => ({ pid: server.address.pid, exited: await stopServer(server) })),
  );
  const lines = stopped.map(({ pid, exited }) => `Server ${pid} ${exited ? "has stopped" : "stops after its calls"}.`);
  if (json) printJson({ stopped });
  else console.log(lines.join("\n") || "No server is running.");
}

export function describeServer({ address: { pid }, status }: FoundServer): string {
  if (!status) return `Server ${pid} does not answer.`;
  const { version, uptime_ms, calls, running_calls, warm, memory_bytes } = status;
  const uptime = uptime_ms < 120_000 ? formatDuration(uptime_ms) : `${Math.round(uptime_ms / 60_000)} minutes`;
  return (
    `Server ${pid} (hookrun ${version}) is running: ${plural(calls, "call")} in ${uptime}, ${running_calls} now, ` +
    `${warm} kept warm, ${Math.round(memory_bytes / 1e6)} MB.`
  );
}
