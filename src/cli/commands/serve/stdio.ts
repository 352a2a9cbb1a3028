import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { HookrunError } from "../../../protocol/errors.js";
import { serveStdio } from "../../../resident/stdio-server.js";
import { fromThisProcess } from "../../this-process.js";

export async function serve({
  stdio,
  config,
  trust,
}: {
  stdio?: boolean;
  config?: string;
  trust?: boolean;
}): Promise<void> {
  if (!stdio) {
    const fix = "The server for `hookrun install --resident` starts by itself.";
    throw new HookrunError("usage", `Give --stdio, status or stop. ${fix}`);
  }
  // V8 would let a busy process keep tens of megabytes of garbage. It resets the first flag whenever a thread starts.
  const keepHeapSmall = () => setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=30");
  process.on("worker", (thread) => thread.on("online", keepHeapSmall));
  const { signal, ...origin } = fromThisProcess();
  const flags = [...(config ? ["--config", resolve(config)] : []), ...(trust ? ["--trust"] : [])];
  // If the host has gone, the hooks are to be ended before this process exits.
  process.stdout.removeAllListeners("error");
  await serveStdio(process.stdin, process.stdout, { ...origin, flags }, signal);
  process.exit(0);
}
