import { describe, expect, test } from "vitest";
import { bash, codes, sandbox, statuses, texts } from "../support/sandbox.js";

const parallel = (id, command, more = {}) => ({ id, command, execution: "parallel", timeout: 30, ...more });

describe("deadlines", () => {
  test("a denial arrives beside a hook that outlasts the deadline", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: [parallel("slow", "sleep 300", { timeout: 300 }), parallel("no", "exit 2")] } });
    const response = await box.fire("PreToolUse", bash("ls"), { args: ["--deadline", "1"] });
    expect([response.decision, statuses(response)]).toEqual(["deny", { slow: "timeout", no: "ok" }]);
  });

  test("a hook that has not started by then times out too", async () => {
    const box = sandbox();
    box.global({ hookSettings: { deadline: { Stop: "300ms" } }, hooks: { stop: ["sleep 300", "touch ran"] } });
    expect([statuses(await box.fire("stop")), box.exists("ran")]).toEqual([
      { sleep: "timeout", touch: "timeout" },
      false,
    ]);
  });

  test("a workspace cannot shorten or switch off a global hook", async () => {
    const box = sandbox();
    box.global({ hooks: { sessionStart: "sleep 0.3; echo global" } });
    await box.workspace({
      hookSettings: { deadline: "1ms", defaultTimeout: "1ms", contextBudget: 1, enabled: false },
      hooks: { sessionStart: "echo own" },
    });
    expect(texts(await box.fire("session-start"))).toEqual(["global"]);
  });

  test.each([{ matcher: "^(a+)+$" }, { condition: 'tool_name.matches("^(a+)+$")' }])(
    "a backtracking pattern is cut off: %j",
    async (filter) => {
      const box = sandbox();
      box.global({ hooks: { PreToolUse: { ...filter, command: "true", critical: true } } });
      const response = await box.fire(
        "PreToolUse",
        { tool_name: `${"a".repeat(60)}!` },
        { args: ["--deadline", "500ms"] },
      );
      expect([response.decision, codes(response)]).toEqual(["deny", ["condition"]]);
    },
  );
});

test("one hook's short timeout does not cost another the reading of a large command", async () => {
  const box = sandbox();
  const hook = (id, timeout) => ({ id, timeout, runs: "git push", answer: { decision: "deny" } });
  box.global({ hooks: { PreToolUse: [hook("hasty", "1ms"), hook("patient", 60)] } });
  const response = await box.fire("PreToolUse", bash(`${"echo a b c | cat; ".repeat(15_000)}git push`));
  expect([response.decision, statuses(response)]).toEqual(["deny", { hasty: "failed", patient: "ok" }]);
});
