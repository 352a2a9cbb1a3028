// The deadline bounds hookrun's own work, at an input's usual size and at ten times it, with memory capped.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { verify, printFigure, seconds } from "./report.js";
import { codesOf, configured, fire, guard, toolCall } from "./calls.js";
/** @import { HookConfig } from "../../src/generated/config.js" */
/** @import { Call } from "./calls.js" */

const CAP_MIB = 512;
const DEADLINE_MS = 1000;
/** For the clean-up of hooks and the response. */
const SLACK_MS = 1000;
const CAPPED = { wrapper: ["prlimit", `--data=${CAP_MIB * 2 ** 20}`], timeout: 60_000 };
const TIMED = { ...CAPPED, args: ["--deadline", `${DEADLINE_MS}ms`] };

export async function run() {
  printFigure("caps", `${CAP_MIB} MiB of data`, `a deadline of ${seconds(DEADLINE_MS)}`);
  for (const scale of [1, 10]) {
    await sourceCode(15 * scale);
    await slowConditions(10 * scale);
    await trickle(100 / scale);
    await emptyObjects(3 * scale);
    await emptyObjects(30 * scale);
    await oldSession(24 * scale);
  }
}

/**
 * @param {string} name
 * @param {Call} response
 * @param {boolean} holds
 */
function verifyInTime(name, response, holds, limitMs = DEADLINE_MS) {
  verify(holds, `${name}: the response is right`, { ...response, context: undefined, hooks: response.hooks[0] });
  verify(response.ms < limitMs + SLACK_MS, `${name}: the response is in time`, response.ms);
  printFigure(name, seconds(response.ms), response.error?.code ?? codesOf(response)[0] ?? "served");
}

/** @param {number} megabytes */
async function sourceCode(megabytes) {
  const command = `yes 'int f(void)\n{\n  return 0;\n}' | head -c ${megabytes * 1e6}`;
  const response = await fire(configured({ hooks: { PreToolUse: { command } } }), toolCall("ls"), TIMED);
  verifyInTime(`a hook prints ${megabytes} MB of C`, response, response.hooks.length === 1);
}

/** @param {number} count */
async function slowConditions(count) {
  /** @type {HookConfig} */
  const hook = { condition: 'tool_input.command.matches("^(a+)+$")', command: "true" };
  const box = configured({
    hooks: { PreToolUse: Array.from({ length: count }, (_, at) => ({ ...hook, id: `h${at}` })) },
  });
  const payload = toolCall(`${"a".repeat(60)}!`);
  const timed = await fire(box, payload, TIMED);
  verifyInTime(`${count} slow conditions`, timed, timed.warnings.length === count);
  const untimed = await fire(box, payload, CAPPED);
  verifyInTime("… with no deadline", untimed, untimed.warnings.length === count, 2000 + 55 * count);
}

/** @param {number} pauseMs */
async function trickle(pauseMs) {
  async function* bytes() {
    yield '{"a":"';
    for (;;) yield await sleep(pauseMs, "x");
  }
  const hooks = { PreToolUse: guard() };
  const ways = [
    { name: `a byte of payload every ${pauseMs} ms`, config: { hooks }, options: TIMED, limitMs: DEADLINE_MS },
    {
      name: "… with the deadline in the config",
      config: { hooks, hookSettings: { deadline: "1s" } },
      options: CAPPED,
      limitMs: DEADLINE_MS,
    },
    { name: "… with no deadline", config: { hooks }, options: CAPPED, limitMs: 10_000 },
  ];
  for (const { name, config, options, limitMs } of ways) {
    const payload = Readable.from(bytes());
    const response = await fire(configured(config), payload, options).finally(() => payload.destroy());
    verifyInTime(name, response, response.reason?.includes(`within ${limitMs / 1000} s`) === true, limitMs);
  }
}

/** @param {number} megabytes */
async function emptyObjects(megabytes) {
  const box = configured({ hooks: { PreToolUse: guard() } });
  const chunks = () => Readable.from(['{"a":[', ...Array(megabytes * 10).fill("{},".repeat(33_333)), "{}]}"]);
  const timed = await fire(box, chunks(), TIMED);
  const isRefused = (/** @type {Call} */ call) => call.error?.code === "payload-too-large" && call.decision === "deny";
  verifyInTime(
    `${megabytes} MB of [{},{},…]`,
    timed,
    megabytes < 9 ? timed.code === 0 || timed.decision === "deny" : isRefused(timed),
  );
  const untimed = await fire(box, chunks(), CAPPED);
  verifyInTime("… with no deadline", untimed, megabytes < 9 ? untimed.code === 0 : isRefused(untimed), 2000);
}

/**
 * The record is as the first release left it. Parsing it cannot be interrupted, so the larger one gets more time.
 * @param {number} subagents
 */
async function oldSession(subagents) {
  const box = configured({ hooks: { PreToolUse: { command: "echo >>runs", once: true } } });
  const payload = toolCall("ls", { session_id: "s" });
  await fire(box, payload);
  const file = join(box.state, "sessions", String(readdirSync(join(box.state, "sessions"))[0]));
  const item = {
    id: "a",
    key: "a",
    scope: "global",
    retention: "turn",
    text: "x".repeat(1e5),
    layer: "l",
    budget: 1e4,
  };
  const thread = { sent: {}, ran: [], late: Array(7).fill(item), stopBlocks: 0 };
  const threads = Object.fromEntries(Array.from({ length: subagents }, (_, at) => [`agent${at}`, thread]));
  box.write(file, { version: 1, key: "s", data: { threads, subagents: {} } });
  box.write(join(box.project, "runs"), "");
  const megabytes = () => (statSync(file).size / 1e6).toFixed(1);
  const name = `8 calls on a session of ${megabytes()} MB`;

  const deadlineMs = subagents > 24 ? 5000 : 2000;
  const options = { ...CAPPED, args: ["--deadline", `${deadlineMs}ms`] };
  const responses = await Promise.all(Array.from({ length: 8 }, () => fire(box, payload, options)));
  const slowest = Math.max(...responses.map(({ ms }) => ms));
  const runs = readFileSync(join(box.project, "runs"), "utf8").length;
  verify(slowest < deadlineMs + SLACK_MS, `${name}: the deadline holds`, slowest);
  verify(runs === 1, `${name}: the hook runs once`, runs);
  verify(Number(megabytes()) < 2, `${name}: the record shrinks`, megabytes());
  verify(
    responses.flatMap(codesOf).join() === "context-dropped",
    `${name}: one call tells of the loss`,
    responses.map(({ warnings }) => warnings),
  );
  printFigure(name, seconds(slowest), `${runs} run`, `${megabytes()} MB left`);
}
