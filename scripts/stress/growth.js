// Below the limits, time and memory grow no faster than the input.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { interleave, peakMemory } from "../bench/measure.js";
import { BIN } from "../scratch.js";
import { verify, printFigure } from "./report.js";
import { configured, toolCall } from "./calls.js";
/** @import { HookConfig } from "../../src/generated/config.js" */
/** @import { HookReport, Response } from "../../src/generated/response.js" */
/** @import { Row } from "../bench/measure.js" */
/** @import { Scratch } from "../scratch.js" */
/** @import { SectionOptions } from "./section.js" */

/** @typedef {[hookOf: (index: number) => HookConfig, status: HookReport["status"]]} HookKind */

/** A unit of the last step may cost this many times one of the first. A quadratic cost would give 5.5 or 10. */
const TOLERANCE = 2.5;
/** What noise may hide of the first step. */
const [NOISE_MS, NOISE_MB] = [10, 3];

/** @type {Record<string, (bytes: number) => unknown>} */
const PAYLOADS = {
  "of text": (bytes) => "line\n".repeat(bytes / 6),
  "of small objects": (bytes) => Array.from({ length: bytes / 25 }, (_, index) => ({ id: 1e6 + index, ok: true })),
};
/** @satisfies {Record<string, HookKind>} */
const HOOKS = {
  "that do not match": [(index) => ({ matcher: `Tool${index}`, command: "true" }), "skipped"],
  "with a condition": [
    (index) => ({ condition: `tool_name != "Tool${index}"`, answer: { context: `note ${index}` } }),
    "ok",
  ],
  "that each start a process": [() => ({ command: "true", execution: "parallel", timeout: 60 }), "ok"],
};

/** @param {SectionOptions} options */
export function run({ small }) {
  const runs = small ? 5 : 9;
  for (const [shape, content] of Object.entries(PAYLOADS)) {
    const box = configured({
      hooks: { PreToolUse: { id: "size", command: `echo "{\\"data\\": $(wc -c)}"`, timeout: 60 } },
    });
    measure(`MB ${shape}`, [1, 10, 50], runs, (size) => {
      const input = JSON.stringify(toolCall("ls", { extra: content(size * 1e6) }));
      return rowOf(box, input, ({ data }) => Number(data.size) > input.length);
    });
  }
  /** @type {(...kind: HookKind) => (count: number) => ReturnType<typeof rowOf>} */
  const withHooks = (hookOf, status) => (count) => {
    const box = configured({ hooks: { PreToolUse: Array.from({ length: count }, (_, index) => hookOf(index)) } });
    return rowOf(
      box,
      JSON.stringify(toolCall("ls")),
      ({ hooks }) => hooks.filter((hook) => hook.status === status).length === count,
    );
  };
  for (const [kind, [hookOf, status]] of Object.entries(HOOKS))
    measure(`hooks ${kind}`, [10, 100, 1000], runs, withHooks(hookOf, status));
  measure("hooks, on a new config's first call", [10, 100, 1000], runs, withHooks(...HOOKS["that do not match"]), true);
}

/**
 * @param {Scratch} box
 * @param {string} input
 * @param {(response: Response) => boolean} check
 * @returns {Omit<Row, "name"> & { box: Scratch }}
 */
const rowOf = (box, input, check) => ({
  box,
  argv: [process.execPath, BIN, "fire", "PreToolUse"],
  cwd: box.project,
  env: box.env,
  input,
  check: (stdout, code) => code === 0 && check(JSON.parse(stdout)),
});

/**
 * @param {string} what
 * @param {number[]} sizes
 * @param {number} runs
 * @param {(size: number) => ReturnType<typeof rowOf>} rowFor
 */
function measure(what, sizes, runs, rowFor, uncompiled = false) {
  /** @type {Row[]} */
  const rows = sizes.map((size) => {
    const { box, check, ...row } = rowFor(size);
    const dropCompiledConfig = () => uncompiled && rmSync(join(box.state, "accepted"), { recursive: true });
    return { ...row, name: `${size} ${what}`, check: (...result) => (dropCompiledConfig(), check(...result)) };
  });
  const ms = interleave(rows, runs);
  const times = rows.map(({ name }) => ms(name));
  const memory = rows.map(peakMemory);
  verify(memory.every(Boolean), "memory can be measured, which needs python3", memory);
  rows.forEach(({ name }, index) => printFigure(name, `${ms(name).toFixed(0)} ms`, `${memory[index]?.toFixed(0)} MB`));
  verify(isLinear(sizes, times, NOISE_MS), `time is linear in ${what}`, times);
  verify(isLinear(sizes, memory, NOISE_MB), `memory is linear in ${what}`, memory);
}

/**
 * Compares the cost of a unit between the last two of three sizes with that between the first two.
 * @param {number[]} sizes
 * @param {(number | undefined)[]} costs A cost that could not be measured fails the check.
 * @param {number} noise
 */
function isLinear([small = NaN, middle = NaN, large = NaN], [least = NaN, more = NaN, most = NaN], noise) {
  const firstStep = (Math.max(0, more - least) + noise) / (middle - small);
  return (most - more) / (large - middle) <= TOLERANCE * firstStep;
}
