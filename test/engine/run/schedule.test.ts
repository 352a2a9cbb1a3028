import { describe, expect, test } from "vitest";
import { bash, fixture, sandbox, says, statuses, until } from "../../support/sandbox.js";

const parallel = (id, command, more = {}) => ({ id, command, execution: "parallel", timeout: 30, ...more });
const WAIT = fixture("waits-for.sh");

describe("order", () => {
  test("parallel neighbours run together, also across layers, and merge in config order", async () => {
    const box = sandbox();
    box.global({ hooks: { sessionStart: parallel("a", `${WAIT} b-ran; echo first`) } });
    await box.workspace({ hooks: { sessionStart: parallel("b", "echo second; touch b-ran") } });
    expect((await box.fire("session-start")).context).toEqual([
      { hook: "a", scope: "global", retention: "turn", text: "first" },
      { hook: "b", scope: "workspace", retention: "turn", text: "second" },
    ]);
  });

  test("a sequential hook waits for those before it, and sees their overrides", async () => {
    const box = sandbox();
    const first = parallel("a", `sleep 0.2; ${says({ prompt: "better", system_prompt_append: "A", data: 7 })}`);
    box.global({ hooks: { userPromptSubmit: [first, "cat >seen.json", { answer: { system_prompt_append: "B" } }] } });
    const response = await box.fire("user-prompt-submit", { prompt: "plain" });
    expect(response.overrides).toEqual({ prompt: "better", system_prompt_append: "A\n\nB" });
    expect(JSON.parse(box.read("seen.json"))).toMatchObject({
      prompt: "better",
      previous: { id: "a", status: "ok", returnCode: 0, decision: "none", data: 7 },
    });
  });

  test("32 run at once, and each further one starts only when another has ended", async () => {
    const box = sandbox();
    // Each hook notes how many had ended when it started, and then waits for the test to let it go.
    const command = (n) => `set -- ended.*; [ -e "$1" ] || set --; echo $# >started.${n}; ${WAIT} go; touch ended.${n}`;
    const numbers = [...Array(40).keys()];
    box.global({ hooks: { stop: numbers.map((n) => parallel(`hook${n}`, command(n), { timeout: 50 })) } });
    const fired = box.fire("stop");
    const started = () => numbers.filter((n) => box.exists(`started.${n}`) && box.read(`started.${n}`));
    await until(() => started().length >= 32);
    box.write("go", "");
    expect(Object.values(statuses(await fired))).toEqual(Array(40).fill("ok"));
    const endedAtStart = numbers.map((n) => Number(box.read(`started.${n}`)));
    expect(endedAtStart.slice(0, 32)).toEqual(Array(32).fill(0));
    for (const n of numbers.slice(32)) expect(endedAtStart[n]).toBeGreaterThan(n - 32);
  });

  test.each([
    ["true", "ok"],
    ["false", "skipped"],
  ])("a condition on previous waits for `%s`", async (command, status) => {
    const box = sandbox();
    box.global({
      hooks: {
        stop: [
          parallel("a", `sleep 0.1; ${command}`),
          parallel("b", "true", { condition: "previous.returnCode == 0" }),
        ],
      },
    });
    expect(statuses(await box.fire("stop")).b).toBe(status);
  });

  test("after a denial, only observers and hooks that read previous run", async () => {
    const box = sandbox();
    const after = [
      { id: "late", command: "true" },
      { id: "audit", command: "true", output: "ignore" },
    ];
    box.global({
      hooks: {
        PreToolUse: [
          { id: "no", command: "exit 2" },
          { id: "then", command: "true", condition: 'previous.decision == "deny"' },
          ...after,
        ],
      },
    });
    expect(statuses(await box.fire("PreToolUse", bash("ls")))).toEqual({
      no: "ok",
      then: "ok",
      late: "skipped",
      audit: "ok",
    });
  });
});

test("--dry-run tells what would run and why not, starts nothing and keeps no state", async () => {
  const box = sandbox();
  const file = box.global({
    hooks: {
      PreToolUse: [
        { id: "a", command: "touch ran" },
        { id: "b", matcher: "Write", command: "true" },
        { id: "c", command: "touch ran", async: true },
      ],
    },
  });
  box.write(".hookrunrc", "hooks:\n  PreToolUse: {id: d, command: touch ran}");
  const response = await box.fire("PreToolUse", { ...bash("ls"), session_id: "s" }, { args: ["--dry-run"] });
  expect(response.hooks).toMatchObject([
    { id: "a", status: "planned", step: 0, file, execution: "sequential", timeout_ms: 5000 },
    { id: "b", status: "skipped", reason: "matcher Write does not match" },
    { id: "c", status: "planned", execution: "non-blocking" },
    { id: "d", status: "skipped", reason: "its workspace is not trusted" },
  ]);
  expect([response.dry_run, box.exists("ran"), box.exists(`${box.state}/logs`)]).toEqual([true, false, false]);
});
