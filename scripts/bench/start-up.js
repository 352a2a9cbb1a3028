import { interleave, peakMemory } from "./measure.js";
import { installPeers, lefthook, safetyNet } from "./peers.js";
import { denies, emptyNode, GUARDS, hasNoOpinion, hasStatuses, hookrun, ORDINARY, parallel, TRIVIAL } from "./rows.js";
/** @import { Entries } from "../../src/generated/config.js" */
/** @import { Report } from "./main.js" */
/** @import { Check } from "./measure.js" */

/** As `hookrun install` writes it. */
const AGENT = ["--agent", "claude-code", "--entry", "user", "--deadline", "600"];
/** Only ever a payload: nothing runs it. */
const DESTRUCTIVE = { tool_input: { command: "git reset --hard" } };

/**
 * What a call costs, beside an empty script and the peers.
 * @param {number} runs
 * @param {Report} report
 */
export function startUp(runs, report) {
  installPeers();
  /** @type {Record<string, [hooks: Entries, check: Check, limit: number]>} */
  const configs = {
    "no matching hook": [{ matcher: "Write", command: TRIVIAL }, hasStatuses("skipped"), 1.5],
    "one hook": [TRIVIAL, hasStatuses("ok"), 1.8],
    "ten parallel hooks": [parallel(10, TRIVIAL), hasStatuses(Array(10).fill("ok")), 2.5],
  };
  /**
   * @param {string} name
   * @param {object} changes
   * @param {Check} check
   */
  const guard = (name, changes, check) =>
    hookrun(name, [], { args: AGENT, changes, check, setUp: (_, run) => run("add", ...GUARDS) });
  const rows = [
    emptyNode("empty Node script"),
    ...Object.entries(configs).flatMap(([name, [hooks, check]]) => [
      hookrun(name, hooks, { check }),
      hookrun(`${name}, --agent`, hooks, { args: AGENT, check: hasNoOpinion }),
    ]),
    hookrun("one workspace script", "./hook.sh", {
      check: hasStatuses("ok"),
      setUp: ({ project, write }) => write(`${project}/hook.sh`, `#!/bin/sh\n${TRIVIAL}\n`, 0o755),
    }),
    hookrun(
      "one hook behind a condition",
      { command: TRIVIAL, condition: 'tool_name == "Bash"' },
      { check: hasStatuses("ok") },
    ),
    hookrun("one `runs` rule", { runs: "git push", answer: { decision: "deny" } }, { check: hasStatuses("skipped") }),
    lefthook("lefthook, npm command", false),
    lefthook("lefthook, native binary", true),
    guard("three guards, ordinary command", ORDINARY, hasNoOpinion),
    safetyNet("cc-safety-net, ordinary command", ORDINARY, hasNoOpinion),
    guard("three guards, destructive command", DESTRUCTIVE, denies),
    safetyNet("cc-safety-net, destructive command", DESTRUCTIVE, denies),
  ];
  interleave(rows, 3);
  const ms = interleave(rows, runs);
  const empty = ms("empty Node script");
  const memory = new Map(rows.map((row) => [row.name, peakMemory(row)]));
  report.table(
    ["", "ms", "× empty", "peak MB"],
    rows.map(({ name }) => [
      name,
      ms(name).toFixed(1),
      (ms(name) / empty).toFixed(2),
      memory.get(name)?.toFixed(0) ?? "?",
    ]),
  );

  for (const [name, [, , limit]] of Object.entries(configs)) {
    report.target(`${name}, × empty`, ms(name) / empty, limit);
    report.target(`${name}, with --agent ÷ without`, ms(`${name}, --agent`) / ms(name), 1.05);
  }
  report.target("ten parallel hooks, peak MB", memory.get("ten parallel hooks"), 80);
  report.target("one hook ÷ lefthook's npm command", ms("one hook") / ms("lefthook, npm command"), 1);
  for (const kind of ["ordinary", "destructive"]) {
    report.target(
      `three guards ÷ cc-safety-net, ${kind} command`,
      ms(`three guards, ${kind} command`) / ms(`cc-safety-net, ${kind} command`),
      0.65,
    );
    report.target(`three guards, ${kind} command, × empty`, ms(`three guards, ${kind} command`) / empty, 1.8);
  }
}
