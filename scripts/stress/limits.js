// Each limit is refused quickly, in a process whose memory is capped.
import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { scratch } from "../scratch.js";
import { verify, printFigure, seconds } from "./report.js";
import { codesOf, configured, fire, guard, storedLines, toolCall } from "./calls.js";
import { remainingProcesses, until } from "./processes.js";
/** @import { HookConfig } from "../../src/generated/config.js" */
/** @import { HookReport } from "../../src/generated/response.js" */
/** @import { Call } from "./calls.js" */

const MIB = 2 ** 20;
const [CAP_MIB, QUICK_MS] = [384, 3000];
const CAPPED = { wrapper: ["prlimit", `--data=${CAP_MIB * MIB}`], timeout: 20_000 };

export async function run() {
  printFigure("caps", `${CAP_MIB} MiB of data`, `${seconds(QUICK_MS)}`);
  await payloads();
  await outputs();
  await configs();
  await parallelHooks();
  await backgroundHooks();
}

/**
 * @param {string} name
 * @param {Call} response
 * @param {boolean} holds
 */
function verifyRefused(name, response, holds) {
  verify(holds, `${name} is refused`, response);
  verify(response.ms < QUICK_MS, `${name} is refused quickly`, response.ms);
  printFigure(name, seconds(response.ms), response.error?.code ?? codesOf(response).join(" and "));
}

/**
 * @param {string} head
 * @param {string} filler
 */
function endless(head, filler) {
  const chunk = Buffer.alloc(64 * 1024, filler);
  return Readable.from(
    (function* () {
      yield head;
      for (;;) yield chunk;
    })(),
  );
}

async function payloads() {
  const box = configured({ hooks: { PreToolUse: guard() } });
  /** @param {number} depth */
  const nested = (depth) => `{"tool_input":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;
  const overLimit = {
    "a payload of 64 MiB and a byte": `{"a":"${"x".repeat(64 * MIB - 7)}"}`,
    "a payload that never ends": endless('{"a":"', "x"),
    "white space that never ends": endless(" ", " "),
    "a payload nested 201 deep": nested(201),
    "a payload nested a million deep": nested(1e6),
  };
  for (const [name, payload] of Object.entries(overLimit)) {
    const response = await fire(box, payload, CAPPED);
    verifyRefused(name, response, response.error?.code === "payload-too-large" && response.decision === "deny");
  }
  for (const payload of [nested(200), `{"a":"${"x".repeat(64 * MIB - 8)}"}`]) {
    const response = await fire(box, payload);
    verify(response.code === 0, "a payload at the limit is taken", response);
  }
}

async function outputs() {
  /** @type {Record<string, [HookConfig, HookReport["status"]]>} */
  const overLimit = {
    "stdout of 16 MiB and a byte": [{ command: `head -c ${16 * MIB + 1} /dev/zero | tr '\\0' x` }, "failed"],
    "stdout that never ends": [{ command: "exec yes" }, "failed"],
    "stderr that never ends, for 1 s": [{ command: "exec yes >&2", timeout: 1 }, "timeout"],
    "an answer nested a million deep": [
      { command: `printf '{"data":'; for end in [ ]; do head -c 1000000 /dev/zero | tr '\\0' $end; done; echo }` },
      "failed",
    ],
  };
  for (const [name, [hook, status]] of Object.entries(overLimit)) {
    const box = configured({ hooks: { PreToolUse: { timeout: 60, critical: true, ...hook } } });
    const response = await fire(box, toolCall("ls"), CAPPED);
    verifyRefused(name, response, response.hooks[0]?.status === status && response.decision === "deny");
  }
}

async function configs() {
  /** @param {number} index */
  const level = (index) => `a${index + 1}: &a${index + 1} [${`*a${index},`.repeat(9)}]`;
  /** @type {Record<string, [file: string, content: string, size?: number]>} */
  const overLimit = {
    "a config of 1 MiB and a byte": ["config.yaml", "#".repeat(MIB + 1)],
    "a config of 4 GiB": ["config.json", "{}", 4096 * MIB],
    "a YAML config whose aliases multiply": [
      "config.yaml",
      ["a0: &a0 x", ...Array.from({ length: 12 }, (_, index) => level(index)), "hooks: { stop: *a12 }"].join("\n"),
    ],
    "a JSON config nested 400,000 deep": ["config.json", `{"hooks":${"[".repeat(4e5)}${"]".repeat(4e5)}}`],
    "a YAML config nested 400,000 deep": ["config.yaml", `hooks: ${"[".repeat(4e5)}${"]".repeat(4e5)}`],
  };
  for (const [name, [file, content, size]] of Object.entries(overLimit)) {
    const box = scratch();
    const path = join(box.home, ".config", "hookrun", file);
    box.write(path, content);
    if (size) truncateSync(path, size);
    const response = await fire(box, toolCall("ls"), CAPPED);
    verifyRefused(name, response, response.error?.code === "config");
  }
}

/**
 * Hooks that note their start and then wait, so that those running at once can be counted.
 * @param {number} count
 * @param {HookConfig["execution"]} execution
 */
function waitingHooks(count, execution) {
  /** @param {number} index */
  const command = (index) => `touch started-${index}; until [ -e ../go ]; do sleep 0.2; done`;
  const hooks = Array.from({ length: count }, (_, index) => ({ command: command(index), execution, timeout: 60 }));
  const box = configured({ hooks: { PreToolUse: hooks } });
  return { box, started: () => readdirSync(box.project).length, release: () => box.write(join(box.base, "go"), "") };
}

async function parallelHooks() {
  const { box, started, release } = waitingHooks(100, "parallel");
  const firing = fire(box, toolCall("ls"), CAPPED);
  await until(() => started() >= 32);
  await until(() => started() > 32, 1000);
  const atOnce = started();
  release();
  const response = await firing;
  const done = response.hooks.filter(({ status }) => status === "ok").length;
  verify(atOnce === 32 && done === 100, "32 parallel hooks run at once, and the rest wait", { atOnce, done });
  printFigure("100 parallel hooks", `${atOnce} at once`, `${done} done`);
}

async function backgroundHooks() {
  const { box, release } = waitingHooks(50, "non-blocking");
  const responses = await Promise.all([1, 2].map(() => fire(box, toolCall("ls"), CAPPED)));
  /** @param {HookReport["status"]} status */
  const count = (status) => storedLines(box).filter((line) => line?.background && line.status === status).length;
  await until(() => count("skipped") >= 36);
  release();
  await remainingProcesses();
  const [ran, skipped] = [count("ok"), count("skipped")];
  verify(ran === 64 && skipped === 36, "64 background hooks run at once, and the rest are skipped and logged", {
    ran,
    skipped,
  });
  verify(
    responses.every(({ ms }) => ms < QUICK_MS),
    "no call waits for them",
    responses.map(({ ms }) => ms),
  );
  printFigure("100 background hooks, from two calls", `${ran} ran`, `${skipped} skipped`);
}
