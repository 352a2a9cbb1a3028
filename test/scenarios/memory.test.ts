import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, codes, sandbox, says, statuses, texts, until } from "../support/sandbox.js";

const s = { session_id: "s" };
const prompt = (box, more = {}) => box.fire("user-prompt-submit", { ...s, prompt: "go", ...more });
const runs = (box) => box.read("runs").length;

describe("rules", () => {
  test("are context at the start, in name order, each with its scope; a workspace's need trust", async () => {
    const box = sandbox();
    box.write(`${box.home}/.config/hookrun/rules/z.md`, "global");
    box.write(".hookrun/rules/b.md", "\uFEFFsecond\r\n");
    box.write(".hookrun/rules/a.md", "first");
    expect(texts(await box.fire("session-start"))).toEqual(["global"]);
    await box.run(["trust", "--yes"]);
    expect((await box.fire("session-start", s)).context).toEqual([
      { hook: "rules/z.md", scope: "global", retention: "session", text: "global" },
      { hook: "rules/a.md", scope: "workspace", retention: "session", text: "first" },
      { hook: "rules/b.md", scope: "workspace", retention: "session", text: "second" },
    ]);
    expect(texts(await prompt(box))).toEqual([]);
    box.write(".hookrun/rules/a.md", "changed");
    expect(texts(await prompt(box))).toEqual(["changed"]);
  });

  test("go out once for a compaction that is reported twice", async () => {
    const box = sandbox();
    box.write(`${box.home}/.config/hookrun/rules/a.md`, "rule");
    const sent = [];
    for (const [event, more] of [
      ["session-start"],
      ["before-compact"],
      ["session-start", { source: "compact" }],
      ["after-compact"],
      ["user-prompt-submit"],
    ]) {
      sent.push(texts(await box.fire(event, { ...s, ...more })).length);
    }
    expect(sent).toEqual([1, 0, 1, 0, 0]);
  });

  test("may not link out of the workspace", async () => {
    const box = sandbox();
    box.write(".hookrun/rules/a.md", "fine");
    symlinkSync(box.write(`${box.home}/key`, "private"), box.path(".hookrun/rules/b.md"));
    const response = await box.fire("session-start", {}, { args: ["--trust"] });
    expect([texts(response), codes(response)]).toEqual([["fine"], ["rule"]]);
  });
});

describe("retention", () => {
  const NOTE = { hooks: { UserPromptSubmit: { answer: { context: "note" }, retention: "session" } } };

  test("session text is sent twice in 50 prompts, a compaction and one more", async () => {
    const box = sandbox();
    box.global(NOTE);
    const responses = await Promise.all(Array.from({ length: 50 }, () => prompt(box)));
    await box.fire("after-compact", s);
    expect([...responses, await prompt(box)].flatMap(texts)).toEqual(["note", "note"]);
  });

  test("is per session and subagent, and nothing is shared without a session_id", async () => {
    const box = sandbox();
    box.global(NOTE);
    const callers = [
      {},
      { agent_id: "__proto__" },
      { session_id: "../../escape" },
      { session_id: undefined },
      { session_id: undefined },
      { session_id: "" },
      { session_id: "" },
    ];
    for (const caller of callers) expect(texts(await prompt(box, caller))).toEqual(["note"]);
    expect(readdirSync(`${box.state}/sessions`)).toEqual(Array(2).fill(expect.stringMatching(/^[0-9a-f]{16}\.json$/)));
  });

  test("text beside a dropped prompt does not count as sent, and `once` runs again", async () => {
    const box = sandbox();
    const guard = { condition: 'prompt == "bad"', answer: { decision: "deny" } };
    box.global({
      hooks: { UserPromptSubmit: [NOTE.hooks.UserPromptSubmit, { command: "echo once", once: true }, guard] },
    });
    await prompt(box, { prompt: "bad" });
    expect(texts(await prompt(box))).toEqual(["note", "once"]);
  });

  test("none returns only summary and data", async () => {
    const box = sandbox();
    box.global({ hooks: { UserPromptSubmit: { answer: { context: "x", summary: "found" }, retention: "none" } } });
    expect(await prompt(box)).toMatchObject({ context: [], summary: "found" });
  });

  test("once runs once among calls at the same time, and again after a clear", async () => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { command: "printf . >>runs", once: true } } });
    await Promise.all(Array.from({ length: 8 }, () => box.fire("PreToolUse", { ...s, ...bash("ls") })));
    expect(runs(box)).toBe(1);
    await box.fire("session-start", { ...s, source: "clear" });
    await box.fire("PreToolUse", { ...s, ...bash("ls") });
    expect(runs(box)).toBe(2);
  });
});

describe("the budget", () => {
  const giving = (context, more = {}) => ({ answer: { context }, ...more });

  test("is shared fairly, with a note that names the whole text", async () => {
    const box = sandbox();
    box.global({
      hooks: { UserPromptSubmit: [giving("short"), ...["a", "b", "c"].map((letter) => giving(letter.repeat(4000)))] },
    });
    const [short, ...long] = texts(await prompt(box));
    expect([short, [short, ...long].join("\n\n").length]).toEqual(["short", 10_000]);
    expect(
      Math.max(...long.map(({ length }) => length)) - Math.min(...long.map(({ length }) => length)),
    ).toBeLessThanOrEqual(1);
    expect(readFileSync(/is in (.*)\]$/.exec(long[1])[1], "utf8")).toBe("b".repeat(4000));
  });

  test("maxChars cuts between characters", async () => {
    const box = sandbox();
    box.global({ hooks: { UserPromptSubmit: giving("👩‍🚀".repeat(50), { maxChars: 19 }) } });
    expect(texts(await prompt(box))).toEqual(["👩‍🚀👩‍🚀\n[cut]"]);
  });
});

test("a non-blocking hook's context goes out once, with the next event that can carry it", async () => {
  const box = sandbox();
  box.global({ hooks: { PostToolUse: { id: "lint", command: "echo unused import", output: "context", async: true } } });
  await box.fire("PostToolUse", s);
  await until(() => box.log().some(({ status }) => status === "ok"));
  expect(texts(await box.fire("stop", s))).toEqual([]);
  expect(texts(await prompt(box, { session_id: "other" }))).toEqual([]);
  expect((await prompt(box)).context).toMatchObject([{ hook: "lint", text: "unused import", late: true }]);
  expect(texts(await prompt(box))).toEqual([]);
});

describe("the cache", () => {
  const COUNTING = { id: "recall", command: "printf . >>runs; wc -c <runs" };

  test("reuses an answer only for the same input, until it is cleared", async () => {
    const box = sandbox();
    box.global({ hookSettings: { cached_ttl: 600 }, hooks: { UserPromptSubmit: COUNTING } });
    expect(texts(await prompt(box, { prompt_id: "1" }))).toEqual(["1"]);
    expect(texts(await prompt(box, { prompt: "other" }))).toEqual(["2"]);
    expect(await prompt(box, { prompt_id: "3" })).toMatchObject({
      context: [{ text: "1" }],
      hooks: [{ status: "cached" }],
    });
    expect((await box.run(["cache", "clear"])).stdout).toContain("2 cached answers");
    expect(texts(await prompt(box))).toEqual(["3"]);
  });

  test("follows cacheKey and cacheTtl", async () => {
    const box = sandbox();
    box.global({
      hooks: {
        UserPromptSubmit: [
          { ...COUNTING, cacheTtl: "1h", cacheKey: "[cwd, host]" },
          { id: "brief", command: "echo x", cacheTtl: "1ms", cacheKey: "cwd" },
        ],
      },
    });
    await prompt(box);
    expect(statuses(await prompt(box, { prompt: "other" }))).toEqual({ recall: "cached", brief: "ok" });
  });

  test.each([
    ["PreToolUse", { command: `printf . >>runs; ${says({ context: "x" })}` }],
    ["UserPromptSubmit", { ...COUNTING, critical: true }],
    ["UserPromptSubmit", { command: `printf . >>runs; ${says({ context: "x", decision: "allow" })}` }],
  ])("never holds %s %j", async (event, hook) => {
    const box = sandbox();
    box.global({ hookSettings: { cached_ttl: 600 }, hooks: { [event]: hook } });
    await box.fire(event, bash("ls"));
    await box.fire(event, bash("ls"));
    expect(runs(box)).toBe(2);
  });

  test("last-good gives the last context, marked stale", async () => {
    const box = sandbox();
    box.global({
      hooks: { UserPromptSubmit: { command: "[ ! -e down ] && echo notes", fallback: "last-good", cacheKey: "cwd" } },
    });
    await prompt(box);
    box.write("down", "");
    expect(await prompt(box)).toMatchObject({
      context: [{ text: "notes", stale: true }],
      warnings: [{ code: "crash" }],
    });
  });
});

describe("timeouts", () => {
  const SLOW = { id: "slow", command: "sleep 300", timeoutMs: 50 };

  test.each([
    ["user-prompt-submit", SLOW, "paused"],
    ["user-prompt-submit", { ...SLOW, critical: true }, "timeout"],
    ["before-tool-call", SLOW, "timeout"],
  ])("the fourth in a row on %s of %j is %s", async (event, hook, code) => {
    const box = sandbox();
    box.global({ hooks: { [event]: hook } });
    for (let call = 0; call < 3; call++) expect(codes(await box.fire(event, bash("ls")))).toEqual(["timeout"]);
    expect(codes(await box.fire(event, bash("ls")))).toEqual([code]);
  });

  test("each fires hook-timeout in the background", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: SLOW, "plugin:hook:timeout": "cat >seen.json" } });
    await box.fire("stop", s);
    await until(() => box.log().some(({ event }) => event === "hook-timeout"));
    expect(JSON.parse(box.read("seen.json"))).toMatchObject({
      ...s,
      event: "hook-timeout",
      hook: { id: "slow", event: "stop", timeout_ms: 50 },
    });
  });
});

describe("subagent status", () => {
  async function delivered(events) {
    const box = sandbox();
    box.global({
      hooks: {
        timeout_ms: 20_000,
        status_throttle_ms: 600_000,
        commands: [{ command: "sh", args: ["-c", "cat >>seen"] }],
      },
    });
    for (const [event, more] of events) await box.fire(`subagent-${event}`, { ...s, id: "a", ...more });
    return box
      .read("seen")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  test("repeats are throttled, transitions go out at once, and nothing follows a stop", async () => {
    const status = (value, more) => ["status", { status: value, ...more }];
    const seen = await delivered([
      ["start"],
      status("active"),
      status("active"),
      status("active", { id: "b" }),
      status("waiting"),
      status("active"),
      ["stop", { status: "done" }],
      status("stalled"),
    ]);
    expect(seen.map(({ id, status }) => `${id} ${status}`)).toEqual([
      "a undefined",
      "a active",
      "b active",
      "a waiting",
      "a active",
      "a done",
    ]);
    expect(seen.map(({ sequence }) => sequence)).toEqual([1, 2, 4, 5, 6, 7]);
  });

  test.each([
    [{ sequence: 5 }, { sequence: 4 }],
    [{ timestamp: "2026-01-02T00:00:00Z" }, { timestamp: "2026-01-01T00:00:00Z" }],
  ])("after %j, %j is stale", async (newer, older) => {
    expect(
      await delivered([
        ["status", { status: "active", ...newer }],
        ["status", { status: "waiting", ...older }],
      ]),
    ).toHaveLength(1);
  });
});

describe("the stop cap", () => {
  const ALWAYS = { hookSettings: { maxStopBlocks: 3 }, hooks: { Stop: "cat >seen.json; echo Keep going >&2; exit 2" } };

  test("ends a loop that has tool events and retry prompts in it, and says so", async () => {
    const box = sandbox();
    box.global(ALWAYS);
    for (let round = 0; round < 3; round++) {
      expect((await box.fire("stop", s)).decision).toBe("deny");
      expect(JSON.parse(box.read("seen.json")).stop_hook_active).toBe(round > 0);
      await prompt(box, { prompt: "Stop hook feedback: Keep going" });
      await box.fire("PreToolUse", { ...s, ...bash("ls") });
    }
    expect(await box.fire("stop", s)).toMatchObject({
      decision: "none",
      exitCode: 0,
      warnings: [{ code: "stop-cap" }],
    });
    expect((await box.fire("stop", s)).decision).toBe("deny");
  });

  test("is reset by a real prompt", async () => {
    const box = sandbox();
    box.global(ALWAYS);
    for (let round = 0; round < 3; round++) await box.fire("stop", s);
    await prompt(box);
    expect((await box.fire("stop", s)).decision).toBe("deny");
  });

  test("rests on stop_hook_active where no count can be kept", async () => {
    const box = sandbox();
    box.global(ALWAYS);
    expect(codes(await box.fire("stop", { stop_hook_active: true }))).toEqual(["stop-cap"]);
    rmSync(box.state, { recursive: true });
    box.write(box.state, "a file where the folder belongs");
    expect((await box.fire("stop", s)).decision).toBe("deny");
    expect(codes(await box.fire("stop", { ...s, stop_hook_active: true }))).toEqual(["stop-cap", "state"]);
  });
});
