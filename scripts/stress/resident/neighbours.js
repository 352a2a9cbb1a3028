// A 50 MB payload and a slow pattern do not hold up the quick calls beside them in `serve --stdio`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { BIN } from "../../scratch.js";
import { configured, toolCall } from "../calls.js";
import { until } from "../processes.js";
import { printFigure, seconds, verify } from "../report.js";
import { sampleOf } from "./traffic.js";
/** @import { Response } from "../../../src/generated/response.js" */

/** A quick call shares the pipe with a large one, and may have to wait for a new thread. */
const QUICK_MS = 750;
const HUNG_MS = 60_000;

export async function heavyNeighbours() {
  const box = configured({
    hooks: {
      PreToolUse: [
        { id: "fixed", matcher: "Bash", answer: { decision: "deny", reason: "quick" } },
        { id: "large", matcher: "Write", command: "wc -c >&2; exit 2", timeout: 60 },
        { id: "slow", matcher: "^(a+)+$", command: "true", critical: true },
      ],
    },
  });
  const server = spawn(process.execPath, [BIN, "serve", "--stdio"], {
    cwd: box.project,
    env: box.env,
    stdio: ["pipe", "pipe", "inherit"],
    timeout: HUNG_MS,
    killSignal: "SIGKILL",
  });
  const exited = once(server, "exit");
  /** @type {Map<number, (response?: Response) => void>} */
  const waiting = new Map();
  createInterface(server.stdout).on("line", (line) => {
    const { id, response } = JSON.parse(line);
    waiting.get(id)?.(response);
  });
  /** @param {object} payload */
  async function ask(payload) {
    const id = waiting.size;
    /** @type {Promise<Response | undefined>} */
    const replied = new Promise((resolve) => waiting.set(id, resolve));
    server.stdin.write(`${JSON.stringify({ id, event: "before-tool-call", payload })}\n`);
    const began = performance.now();
    const response = await Promise.race([replied, exited.then(() => undefined)]);
    return { reason: response?.decision === "deny" ? String(response.reason) : "", ms: performance.now() - began };
  }

  await ask(toolCall("ls"));
  /** @type {[string, object, RegExp][]} */
  const heavyCalls = [
    ["a slow pattern", { tool_name: `${"a".repeat(200)}!`, tool_input: {} }, /"slow"/],
    [
      "a 50 MB payload",
      { tool_name: "Write", tool_input: { file_path: "a", content: "x".repeat(50e6) } },
      /^500\d{5}$/,
    ],
  ];
  for (const [name, payload, denial] of heavyCalls) {
    let isDone = false;
    const heavy = ask(payload).finally(() => (isDone = true));
    const times = [];
    while (!isDone) {
      const { reason, ms } = await ask(toolCall("ls"));
      verify(reason === "quick", `beside ${name}, a quick call is denied`, reason);
      times.push(ms);
    }
    const [{ reason, ms }, slowest] = [await heavy, Math.max(...times)];
    verify(denial.test(reason), `${name} gets its denial`, reason);
    verify(times.length > 5 && slowest < QUICK_MS, `${name} holds up no quick call`, { calls: times.length, slowest });
    printFigure(
      `serve --stdio with ${name}`,
      seconds(ms),
      `${times.length} calls beside it`,
      `longest ${seconds(slowest)}`,
    );
  }

  const memory = () => sampleOf(Number(server.pid));
  verify(await until(() => memory().megabytes < 150), "the memory of a large payload is given back", memory());
  printFigure("  memory", `peak ${memory().peak} MB`, `${memory().megabytes} MB afterwards`);
  server.stdin.end();
  const [code] = await exited;
  verify(code === 0, "the server exits when its stdin closes", code);
}
