// Many calls at once, across sessions, each with a guard beside a hook that misbehaves.
import { verify, printFigure, seconds } from "./report.js";
import { configured, fire, guard, storedLines, start, toolCall } from "./calls.js";
import { remainingProcesses } from "./processes.js";
/** @import { HookConfig } from "../../src/generated/config.js" */
/** @import { HookReport } from "../../src/generated/response.js" */
/** @import { LogLine } from "./calls.js" */
/** @import { SectionOptions } from "./section.js" */

const [AT_ONCE, SESSIONS] = [32, 50];

/**
 * By tool name: the hook, and the status that it must get.
 * @type {Record<string, [HookConfig, HookReport["status"]]>}
 */
const MISBEHAVIOURS = {
  Fine: [{ command: "cat >/dev/null", timeout: 60 }, "ok"],
  Crash: [{ command: "ulimit -c 0; kill -SEGV $$", timeout: 60 }, "failed"],
  Garble: [{ command: `echo '{"decision": "al'`, timeout: 60 }, "failed"],
  Flood: [{ command: "exec yes", timeout: 60 }, "failed"],
  Hang: [{ command: "sleep 600" }, "timeout"],
  Fork: [{ command: "(sleep 600 & sleep 600) & sleep 600 & wait" }, "timeout"],
  IgnoreSignals: [{ command: "trap '' TERM INT HUP; sleep 600 & sleep 600" }, "timeout"],
  HoldPipes: [{ command: "sleep 2 & echo", timeout: 60 }, "ok"],
  Background: [{ command: "trap '' TERM; sleep 600", execution: "non-blocking" }, "background"],
};

/** @param {SectionOptions} options */
export async function run({ small }) {
  const total = small ? 270 : 5000;
  const tools = Object.keys(MISBEHAVIOURS);
  /** @type {HookConfig[]} */
  const hooks = Object.entries(MISBEHAVIOURS).map(([id, [hook]]) => ({
    id,
    matcher: id,
    execution: "parallel",
    timeout: 0.5,
    ...hook,
  }));
  /** @type {HookConfig} */
  const sequence = {
    id: "sequence",
    command: `sed -E 's/.*"sequence":([0-9]+).*/{"data":\\1}/'`,
    execution: "parallel",
    timeout: 60,
  };
  const box = configured(
    { hookSettings: { record: true }, hooks: { PreToolUse: [...hooks, sequence] } },
    { hooks: { PreToolUse: { ...guard(), execution: "parallel" } } },
  );

  /** @type {number[]} */
  const times = [];
  /** @type {Set<string>} */
  const sequenceNumbers = new Set();
  let [next, denials] = [0, 0];
  /** @param {number} index */
  const callOnce = async (index) => {
    const [tool_name = "", session_id] = [tools[index % tools.length], `session-${index % SESSIONS}`];
    const reason = index % 4 === 0 ? `forbidden-${index}` : null;
    const response = await fire(box, toolCall(reason ?? "ls", { tool_name, session_id }));
    verify(
      response.reason === reason && response.decision === (reason ? "deny" : "none"),
      "no denial is lost or made up",
      response,
    );
    const status = response.hooks.find(({ id }) => id === tool_name)?.status;
    verify(status === MISBEHAVIOURS[tool_name]?.[1], "a hook that misbehaves is reported as such", response);
    verify(
      response.warnings.every(({ hook }) => hook === tool_name),
      "nothing else is warned of",
      response.warnings,
    );
    if (response.decision === "deny") denials++;
    sequenceNumbers.add(`${session_id} ${response.data?.sequence}`);
    times.push(response.ms);
  };
  const began = performance.now();
  const caller = async () => {
    while (next < total) await callOnce(next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, caller));
  const elapsed = performance.now() - began;
  verify(sequenceNumbers.size === total, "no two calls of a session share a sequence number", sequenceNumbers.size);

  const left = await remainingProcesses();
  const [log, recordings] = [storedLines(box), storedLines(box, "recordings")];
  /** @param {(line: LogLine) => unknown} test */
  const count = (test) => log.filter((line) => line && test(line)).length;
  const torn = [...log, ...recordings].filter((line) => !line).length;
  verify(torn === 0, "every log line and recording parses", torn);
  const logged = [count(({ type }) => type === "call"), recordings.length];
  verify(
    logged.every((lines) => lines === total),
    "every call is logged and recorded once",
    logged,
  );
  const background = [count(({ status }) => status === "background"), count((line) => line.background)];
  verify(background[0] === background[1], "every background hook's outcome is logged", background);
  /** @type {{ calls: { count: number, denials: number } }} */
  const { calls } = JSON.parse((await start(box, ["stats", "--json"]).ended).stdout);
  verify(calls.count === total && calls.denials === denials, "stats agrees with the responses", calls);

  times.sort((a, b) => a - b);
  /** @param {number} share */
  const at = (share) => seconds(times[Math.ceil(share * total) - 1] ?? NaN);
  printFigure(
    `${total} calls, ${AT_ONCE} at a time, in ${SESSIONS} sessions`,
    seconds(elapsed),
    `${(total / (elapsed / 1000)).toFixed(1)} a second`,
  );
  printFigure("one call", `p50 ${at(0.5)}`, `p95 ${at(0.95)}`, `longest ${at(1)}`);
  printFigure("denials", `${denials} of ${Math.ceil(total / 4)}`);
  printFigure("log lines", log.length, `${torn} torn`);
  printFigure("processes left", left.length);
}
