import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN, ROOT } from "../scratch.js";
import { interleave, median } from "./measure.js";
import { installPeers, lefthook } from "./peers.js";
import { emptyNode, GUARDS, hasNoOpinion, hookrun, ORDINARY, parallel, TRIVIAL } from "./rows.js";
/** @import { Report } from "./main.js" */
/** @import { Row } from "./measure.js" */
/** @import { RowOptions } from "./rows.js" */

/** A session's calls go to a server whose code has been compiled by then. */
const WARM_UP_CALLS = 50;
const MEMORY_SERVER = join(ROOT, "node_modules", "@modelcontextprotocol", "server-memory", "dist", "index.js");

/** @type {RowOptions} */
const WITH_GUARDS = { changes: ORDINARY, check: hasNoOpinion, setUp: (_, run) => run("add", ...GUARDS) };

/**
 * Whole calls of the entry that `install --resident` writes, and single requests to `serve --stdio`.
 * @param {number} runs
 * @param {Report} report
 */
export async function resident(runs, report) {
  installPeers();
  const check = hasNoOpinion;
  /** @type {[Row, number][]} */
  const entries = [
    [hookrun("no matching hook", { matcher: "Write", command: TRIVIAL }, { check }), 0.33],
    [hookrun("three guards", [], WITH_GUARDS), 0.38],
    [hookrun("one hook", TRIVIAL, { check }), 0.55],
    [hookrun("ten parallel hooks", parallel(10, TRIVIAL), { check }), 1.3],
  ];
  const served = entries.map(([row]) => asInstalled(row));
  const rows = [
    ...[emptyNode("empty Node script"), lefthook("lefthook, native binary", true)].map(throughShell),
    ...served,
  ];
  interleave(served, 1);
  await sleep(2000);
  interleave(served, WARM_UP_CALLS);
  const ms = interleave(rows, runs);
  const memory = new Map(served.map((row) => [row.name, stopServer(row, runs)]));
  const empty = ms("empty Node script");

  /** @type {[string, number, number][]} */
  const requests = [];
  for (const [row, limit] of stdioRows()) requests.push([row.name, await timeRequests(row, runs), limit]);

  /** @type {(name: string, value: number) => string[]} */
  const line = (name, value) => [name, value.toFixed(1), (value / empty).toFixed(3), memory.get(name) ?? ""];
  report.table(
    ["", "ms", "× empty", "server MB"],
    [...rows.map(({ name }) => line(name, ms(name))), ...requests.map(([name, value]) => line(name, value))],
  );
  for (const [{ name }, limit] of entries) report.target(`${name}, × empty`, ms(name) / empty, limit);
  report.target("one hook ÷ lefthook's native binary", ms("one hook") / ms("lefthook, native binary"), 0.8);
  for (const [name, value, limit] of requests) report.target(`${name}, × empty`, value / empty, limit);
}

/** @type {(row: Row) => Row} */
const throughShell = (row) => ({ ...row, argv: ["/bin/sh", "-c", 'exec "$@"', "sh", ...row.argv] });

/** @type {(row: Row, ...words: string[]) => string} */
const runHookrun = ({ cwd, env }, ...words) =>
  execFileSync(process.execPath, [BIN, ...words], { cwd, env, encoding: "utf8" });

/** @type {(row: Row) => Row} */
function asInstalled(row) {
  runHookrun(row, "install", "claude-code", "--resident");
  const settings = JSON.parse(readFileSync(join(String(row.env.HOME), ".claude", "settings.json"), "utf8"));
  return { ...row, argv: ["/bin/sh", "-c", settings.hooks.PreToolUse[0].hooks[0].command] };
}

/**
 * Returns the server's memory in MB, after checking that it has served the calls that were timed.
 * @param {Row} row
 * @param {number} runs
 */
function stopServer(row, runs) {
  const [server] = JSON.parse(runHookrun(row, "serve", "status", "--json")).servers;
  runHookrun(row, "serve", "stop");
  if (!(server?.calls >= runs + WARM_UP_CALLS)) throw new Error(`${row.name} was not served by the resident server.`);
  return (server.memory_bytes / 1e6).toFixed(0);
}

/** @returns {[Row, number][]} */
function stdioRows() {
  /** @type {(name: string, config: object, files?: Record<string, string>) => Row} */
  const configured = (name, config, files = {}) =>
    hookrun(name, [], {
      check: hasNoOpinion,
      setUp({ project, write }) {
        write(join(project, ".hookrun", "config.json"), config);
        for (const [file, text] of Object.entries(files)) write(join(project, file), text);
      },
    });
  const module = configured(
    "--stdio, a warm module",
    { plugins: { entries: { quiet: { path: "./quiet.mjs" } } } },
    { ".hookrun/quiet.mjs": 'export const warm = true;\nexport default (api) => api.on("PreToolUse", () => {});\n' },
  );
  const tool = configured("--stdio, a warm MCP tool", {
    mcpServers: { memory: { command: process.execPath, args: [MEMORY_SERVER] } },
    hooks: { PreToolUse: { mcp: { server: "memory", tool: "read_graph" }, output: "context" } },
  });
  return [
    [hookrun("--stdio, three guards", [], WITH_GUARDS), 0.06],
    [module, 0.15],
    [tool, 0.15],
  ];
}

/**
 * The median time from writing a request to reading its reply, one request at a time.
 * @param {Row} row
 * @param {number} runs
 */
async function timeRequests({ name, cwd, env, input }, runs) {
  const server = spawn(process.execPath, [BIN, "serve", "--stdio"], { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  const samples = [];
  for (let id = 0; id < WARM_UP_CALLS + runs; id++) {
    const started = performance.now();
    server.stdin.write(`{"id":${id},"event":"PreToolUse","payload":${input}}\n`);
    const { value } = await replies.next();
    samples.push(performance.now() - started);
    /** @type {import("../../src/generated/response.js").Response} */
    const { hooks, decision } = JSON.parse(value).response;
    if (decision !== "none" || hooks.length === 0 || hooks.some(({ status }) => status !== "ok"))
      throw new Error(`${name} gave a wrong result: ${value}`);
  }
  server.stdin.end();
  return median(samples.slice(WARM_UP_CALLS));
}
