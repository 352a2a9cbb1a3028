import { join } from "node:path";
import { interleave, median, time } from "./measure.js";
import { hookrun, parallel, hasStatuses, TRIVIAL } from "./rows.js";
/** @import { Entries } from "../../src/generated/config.js" */
/** @import { HookReport } from "../../src/generated/response.js" */
/** @import { Scratch } from "../scratch.js" */
/** @import { Report } from "./main.js" */
/** @import { Check } from "./measure.js" */

const PROMPT = { event: "UserPromptSubmit", sample: "UserPromptSubmit" };
const HEALTHY = parallel(2, "echo note", { timeout: 2 });
const MIXED = [...HEALTHY, ...parallel(3, "sleep 60", { timeout: 2 })];
/**
 * @param {HookReport["status"]} [status] The status of the three hanging hooks, where the row has them.
 * @returns {Check}
 */
const givesContext = (status) => (stdout, code) =>
  hasStatuses("ok", "ok", Array(status ? 3 : 0).fill(status))(stdout, code) && JSON.parse(stdout).context.length === 2;

/**
 * What slow and hanging hooks cost.
 * @param {number} runs
 * @param {Report} report
 */
export function waiting(runs, report) {
  const sleepers = interleave(
    [
      hookrun("none", [], { check: hasStatuses() }),
      hookrun("ten", parallel(10, "sleep 0.2"), { check: hasStatuses(Array(10).fill("ok")) }),
    ],
    Math.min(runs, 11),
  );

  const hanging = hookrun("hanging", MIXED, { ...PROMPT, check: givesContext("timeout") });
  const healthy = hookrun("healthy", HEALTHY, { ...PROMPT, check: givesContext() });
  time(healthy);
  // These three timeouts pause the hanging hooks for 30 s, in which the next rows must be done.
  const untilPaused = median([time(hanging), time(hanging), time(hanging)]);
  const after = interleave(
    [{ ...hanging, name: "paused", check: givesContext("skipped") }, healthy],
    Math.min(runs, 61),
  );

  const medians = {
    "no hook": sleepers("none"),
    "ten parallel hooks that sleep 200 ms": sleepers("ten"),
    "five context hooks, three hanging, 2 s timeout": untilPaused,
    "the same, once the three are paused": after("paused"),
    "the two healthy hooks alone": after("healthy"),
  };
  report.table(
    ["", "ms"],
    Object.entries(medians).map(([name, ms]) => [name, ms.toFixed(1)]),
  );
  report.target("ten sleeping hooks, ms added", sleepers("ten") - sleepers("none"), 300);
  report.target("three hanging hooks, ms", untilPaused, 2300);
  report.target("paused ÷ healthy alone (level, within 5%)", after("paused") / after("healthy"), 1.05);
}

/**
 * What a full state folder costs a call that reads and writes its session.
 * @param {number} runs
 * @param {Report} report
 */
export function storedSessions(runs, report) {
  /** @type {Entries} */
  const hooks = [TRIVIAL, { answer: { context: "note" }, retention: "session" }];
  /** @param {Scratch} box */
  const storeSessions = ({ state, write }) => {
    for (let index = 0; index < 10_000; index++) {
      const name = index.toString(16).padStart(16, "0");
      write(join(state, "sessions", `${name}.json`), { version: 1, key: name, data: { threads: {}, subagents: {} } });
      write(join(state, "counters-v1", name), ".");
    }
  };
  const rows = [
    hookrun("no stored session", hooks, { ...PROMPT, check: hasStatuses("ok", "ok") }),
    hookrun("10,000 stored sessions", hooks, { ...PROMPT, check: hasStatuses("ok", "ok"), setUp: storeSessions }),
  ];
  // Each call is the first of a new session, so that it has to write.
  const fresh = rows.map((row) => ({
    ...row,
    get input() {
      return JSON.stringify({ ...JSON.parse(row.input), session_id: crypto.randomUUID() });
    },
  }));
  interleave(fresh, 3);
  const ms = interleave(fresh, runs);
  report.table(
    ["", "ms"],
    rows.map(({ name }) => [name, ms(name).toFixed(1)]),
  );
  report.target("10,000 sessions ÷ none", ms("10,000 stored sessions") / ms("no stored session"), 1.1);
}
