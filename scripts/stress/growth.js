// Below the limits, time and memory grow no faster than the input.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { interleave, peakMemory } from "../bench/measure.js";
import { BIN } from "../scratch.js";
import { verify, printFigure } from "./report.js";
import { configured, toolCall } from "./calls.js";

/** A unit of the last step may cost this many times one of the first. A quadratic cost would give 5.5 or 10. */
const TOLERANCE = 2.5;
/** What noise may hide of the first step. */
const [NOISE_MS, NOISE_MB] = [10, 3];

const PAYLOADS = {
  "of text": (bytes) => "line\n".repeat(bytes / 6),
  "of small objects": (bytes) => Array.from({ length: bytes / 25 }, (_, index) => ({ id: 1e6 + index, ok: true })),
};
const HOOKS = {
  "that do not match": [(index) => ({ matcher: `Tool${index}`, command: "true" }), "skipped"],
  "with a condition": [
    (index) => ({ condition: `tool_name != "Tool${index}"`, answer: { context: `note ${index}` } }),
    "ok",
  ],
  "that each start a process": [() => ({ command: "true", execution: "parallel", timeout: 60 }), "ok"],
};

export function run({ small }) {
  const runs = small ? 5 : 9;
  for (const [shape, content] of Object.entries(PAYLOADS)) {
    const box = configured({
      hooks: { PreToolUse: { id: "size", command: `echo "{\\"data\\": $(wc -c)}"`, timeout: 60 } },
    });
    measure(`MB ${shape}`, [1, 10, 50], runs, (size) => {
      const input = JSON.stringify(toolCall("ls", { extra: content(size * 1e6) }));
      return rowOf(box, input, ({ data }) => data.size > input.length);
    });
  }
  const withHooks = (hookOf, status) => (count) => {
    const box = configured({ hooks: { PreToolUse: Array.from({ length: count }, (_, index) => hookOf(index)) } });
    return rowOf(
      box,
      JSON.stringify(toolCall("ls")),
      ({ hooks }) => hooks.filter((hook) => hook.status === status).length === count,
    );
  };
  for (const [kind, hooks] of Object.entries(HOOKS))
    measure(`hooks ${kind}`, [10, 100, 1000], runs, withHooks(...hooks));
  measure("hooks, on a new config's first call", [10, 100, 1000], runs, withHooks(...HOOKS["that do not match"]), true);
}

const rowOf = (box, input, check) => ({
  box,
  argv: [process.execPath, BIN, "fire", "PreToolUse"],
  cwd: box.project,
  env: box.env,
  input,
  check: (stdout, code) => code === 0 && check(JSON.parse(stdout)),
});

function measure(what, sizes, runs, rowFor, uncompiled = false) {
  const rows = sizes.map((size) => {
    const { box, check, ...row } = rowFor(size);
    const dropCompiledConfig = () => uncompiled && rmSync(join(box.state, "accepted"), { recursive: true });
    return { ...row, name: `${size} ${what}`, check: (...result) => (dropCompiledConfig(), check(...result)) };
  });
  const times = [...interleave(rows, runs).values()];
  const memory = rows.map(peakMemory);
  verify(memory.every(Boolean), "memory can be measured, which needs python3", memory);
  rows.forEach(({ name }, index) =>
    printFigure(name, `${times[index].toFixed(0)} ms`, `${memory[index]?.toFixed(0)} MB`),
  );
  verify(isLinear(sizes, times, NOISE_MS), `time is linear in ${what}`, times);
  verify(isLinear(sizes, memory, NOISE_MB), `memory is linear in ${what}`, memory);
}

function isLinear([small, middle, large], [least, more, most], noise) {
  const firstStep = (Math.max(0, more - least) + noise) / (middle - small);
  return (most - more) / (large - middle) <= TOLERANCE * firstStep;
}
