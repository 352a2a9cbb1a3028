import { describe, expect, test } from "vitest";
import { bash, codes, fixture, sandbox, says } from "../../support/sandbox.js";

const parallel = (id, command, more = {}) => ({ id, command, execution: "parallel", timeout: 30, ...more });
const rewrite = (command) => ({ overrides: { tool_input: { command } } });
const WAIT = fixture("waits-for.sh");
const BANS = { id: "guard", critical: true, command: "if grep -q banned; then echo no >&2; exit 2; fi" };

describe("rewrites", () => {
  test("the response does not depend on which hook finishes first", async () => {
    const responses = [];
    for (const order of ["abc", "cba", "bca"]) {
      const box = sandbox();
      const hook = (id, answer) => {
        const before = order[order.indexOf(id) - 1];
        return parallel(id, `${before ? `${WAIT} ${before}; sleep 0.05;` : ""} ${says(answer)}; touch ${id}`);
      };
      box.global({ hooks: { PreToolUse: [hook("a", rewrite("one")), hook("b", rewrite("two")), hook("c", {})] } });
      const response = await box.fire("PreToolUse", bash("ls"));
      responses.push(
        JSON.parse(JSON.stringify(response, (key, value) => (/duration_ms|run_id/.test(key) ? undefined : value))),
      );
    }
    expect(responses[0]).toMatchObject({ ...rewrite("one"), warnings: [{ code: "override-conflict", hook: "b" }] });
    expect(responses).toEqual([responses[0], responses[0], responses[0]]);
  });

  test.each([
    ["a script", BANS],
    [
      "a filter that passed over the first version",
      { critical: true, if: "Bash(echo banned)", answer: { decision: "deny" } },
    ],
  ])("a critical guard judges the final input: %s", async (_, guard) => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: [guard, { answer: rewrite("echo banned") }] } });
    const response = await box.fire("PreToolUse", bash("echo ok"));
    expect([response.decision, response.hooks.at(-1).recheck]).toEqual(["deny", true]);
  });

  test("an earlier allow lapses, but the rewriting hook's own stands", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: [{ answer: { decision: "allow" } }, { answer: rewrite("other") }] } });
    expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("none");
    box.global({ hooks: { PreToolUse: { answer: { decision: "allow", ...rewrite("other") } } } });
    expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("allow");
  });

  test("a critical hook's rewrite cannot be undone by another", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: [{ answer: rewrite("safe"), critical: true }, { answer: rewrite("wild") }] } });
    expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("deny");
  });

  test("an override that the event does not take is dropped, or denies if its hook is critical", async () => {
    const box = sandbox();
    box.global({
      hooks: { PreToolUse: says({ model: "x" }), UserPromptSubmit: { command: says({ model: "x" }), critical: true } },
    });
    const response = await box.fire("PreToolUse", bash("ls"));
    expect([response.overrides, codes(response)]).toEqual([{}, ["override-dropped"]]);
    expect((await box.fire("UserPromptSubmit")).decision).toBe("deny");
  });

  test.each([
    ["before_llm_call", { prompt: "p", system_prompt: "s", model: "m", tools: ["Read"] }],
    ["after-tool-call", { tool_response: { stdout: "redacted" } }],
    ["stop", { last_assistant_message: "bye" }],
  ])("%s takes its overrides", async (event, overrides) => {
    const box = sandbox();
    box.global({ hooks: { [event]: says({ overrides }) } });
    expect((await box.fire(event)).overrides).toEqual(overrides);
  });
});
