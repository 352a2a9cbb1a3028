// SIGKILL at random moments, and the signals that hookrun can answer.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { verify, printFigure, seconds } from "./report.js";
import { configured, fire, guard, storedLines, responseOf, start, toolCall } from "./calls.js";
import { remainingProcesses, until } from "./processes.js";
/** @import { ConfigFile, HookConfig } from "../../src/generated/config.js" */
/** @import { SectionOptions } from "./section.js" */

/** @param {SectionOptions} options */
export async function run({ small, random }) {
  await killAtRandom(small ? 40 : 400, random);
  for (const signal of /** @type {const} */ (["SIGTERM", "SIGINT", "SIGHUP"])) await interrupt(signal);
}

/**
 * @param {number} rounds
 * @param {() => number} random
 */
async function killAtRandom(rounds, random) {
  // Each of these writes state: the session, the cache, a background slot.
  /** @type {HookConfig[]} */
  const writers = [
    { id: "notes", command: "date +%N", retention: "session" },
    { id: "recall", command: "echo notes", cacheTtl: 60, fallback: "last-good" },
    { id: "once", command: "true", once: true },
    { id: "late", command: `echo '{"context":"late"}'`, execution: "non-blocking" },
  ];
  /** @type {(round: number) => ConfigFile} */
  const global = (round) => ({
    hookSettings: { record: true, defaultTimeout: 60 + round },
    hooks: { UserPromptSubmit: writers },
  });
  const box = configured(global(0), { hooks: { PreToolUse: guard(), UserPromptSubmit: guard("secret") } });
  const event = "user-prompt-submit";
  let [lifetime, killed, slowest] = [(await fire(box, {}, { event })).ms, 0, 0];
  const answered = [];
  for (let round = 1; round <= rounds; round++) {
    // A changed config is compiled and stored, which can be cut short too.
    if (round % 4 === 0) configured(global(round), undefined, box);
    const payload = { session_id: `session-${round % 3}`, prompt: `prompt ${round}` };
    const { child, ended } = start(box, ["fire", event], { input: JSON.stringify(payload) });
    // The first third of its life is Node's start-up.
    await Promise.race([ended, setTimeout(lifetime * (0.3 + 0.7 * random()))]);
    child.kill("SIGKILL");
    if ((await ended).code === "SIGKILL") killed++;

    const prompt = await fire(box, payload, { event });
    const tool = await fire(box, toolCall(`forbidden-${round}`, payload));
    verify(
      prompt.context.some(({ hook }) => hook === "recall"),
      "after a kill, context still arrives",
      prompt,
    );
    verify(tool.reason === `forbidden-${round}`, "after a kill, a trusted guard still denies", tool);
    verify(prompt.warnings.length + tool.warnings.length === 0, "a kill damages no state", [
      prompt.warnings,
      tool.warnings,
    ]);
    answered.push(prompt.run_id, tool.run_id);
    lifetime = 0.7 * lifetime + 0.3 * prompt.ms;
    slowest = Math.max(slowest, prompt.ms, tool.ms);
  }
  await remainingProcesses();
  const log = storedLines(box);
  const logged = new Set(log.filter((line) => line?.type === "call").map((line) => line?.run_id));
  verify(
    answered.every((id) => logged.has(id)),
    "every call after a kill is logged",
    logged.size,
  );
  verify(killed >= rounds / 4, "the kills hit running calls", killed);
  verify(slowest < 3000, "no call waits long for a killed one's lock", slowest);
  printFigure(
    `SIGKILL at ${rounds} random moments`,
    `${killed} hit`,
    `${log.filter((line) => !line).length} torn lines`,
    `slowest next call ${seconds(slowest)}`,
  );
}

/** @param {NodeJS.Signals} signal */
async function interrupt(signal) {
  /** @type {(id: string) => HookConfig} */
  const ignoresSignals = (id) => ({
    id,
    command: `trap '' TERM INT HUP; sleep 600 & touch ${id}; wait`,
    execution: "parallel",
    timeout: 600,
  });
  const box = configured({
    hooks: { PreToolUse: [ignoresSignals("one"), ignoresSignals("two"), { command: "touch later" }] },
  });
  /** @param {string} name */
  const exists = (name) => existsSync(join(box.project, name));
  const times = [];
  for (const args of [[], ["--agent", "claude-code"]]) {
    const { child, ended } = start(box, ["fire", "PreToolUse", ...args], {
      input: JSON.stringify(toolCall("ls")),
      timeout: 30_000,
    });
    verify(await until(() => exists("one") && exists("two")), "the hooks start");
    const sent = performance.now();
    child.kill(signal);
    const result = await ended;
    times.push(performance.now() - sent);
    if (args.length === 0)
      verify(responseOf(result).error?.code === "aborted", `${signal} is answered as a cancelled call`, result);
    const left = await remainingProcesses(500);
    verify(left.length === 0 && !exists("later"), `${signal} ends the blocking hooks, and no more start`, left);
    for (const name of ["one", "two"]) rmSync(join(box.project, name), { force: true });
  }
  verify(Math.max(...times) < 2000, `${signal} ends the call promptly`, times);
  printFigure(`${signal}, with hooks that ignore it`, `ended in ${seconds(Math.max(...times))}`);
}
