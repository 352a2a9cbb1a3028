// A pattern that backtracks for ever cannot outlast the deadline.
import { verify, printFigure, seconds } from "./report.js";
import { configured, fire } from "./calls.js";
/** @import { HookConfig } from "../../src/generated/config.js" */

const DEADLINE_MS = 500;
/** For Node's start-up and the response. */
const SLACK_MS = 1000;

const WORST_CASE = `${"a".repeat(200)}!`;
const PAYLOAD = {
  tool_name: WORST_CASE,
  tool_input: { command: WORST_CASE, file_path: WORST_CASE, list: Array(2000).fill(1) },
};
const FILTERS = {
  matcher: { matcher: "^(a+)+$" },
  condition: { condition: 'tool_input.command.matches("^(a+)+$")' },
  "condition with loops": {
    condition: "tool_input.list.all(a, tool_input.list.all(b, tool_input.list.all(c, a + b + c >= 0.0)))",
  },
  files: { files: `${"*a".repeat(20)}*b` },
};

export async function run() {
  for (const [name, filter] of Object.entries(FILTERS)) {
    for (const count of [1, 100]) {
      /** @type {HookConfig[]} */
      const hooks = Array.from({ length: count }, () => ({
        ...filter,
        command: "true",
        critical: true,
        execution: "parallel",
      }));
      const box = configured({ hooks: { PreToolUse: hooks } });
      const response = await fire(box, PAYLOAD, { args: ["--deadline", `${DEADLINE_MS}ms`], timeout: 20_000 });
      verify(response.ms < DEADLINE_MS + SLACK_MS, `${name}: the deadline holds`, { count, ms: response.ms });
      const gaveUp =
        response.hooks.length === count &&
        response.hooks.every(({ reason = "" }) => /more than|deadline has passed|timed out/.test(reason));
      verify(gaveUp && response.decision === "deny", `${name}: a guard that could not judge denies`, response);
      printFigure(`${name} × ${count}, deadline ${DEADLINE_MS} ms`, seconds(response.ms));
    }
  }
  const response = await fire(configured({ hooks: { PreToolUse: { ...FILTERS.matcher, command: "true" } } }), PAYLOAD, {
    timeout: 20_000,
  });
  verify(
    response.ms < 1000 + SLACK_MS && response.warnings.length === 1,
    "with no deadline, a pattern gets a second and a warning",
    response,
  );
  printFigure("matcher, no deadline", seconds(response.ms));
}
