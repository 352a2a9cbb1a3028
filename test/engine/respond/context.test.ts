import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, sandbox, texts, until } from "../../support/sandbox.js";
import { inSession, prompt, runs } from "../../support/session.js";

describe("retention", () => {
  const NOTE = { hooks: { UserPromptSubmit: { answer: { context: "note" }, retention: "session" } } };

  test("session text is sent twice in 50 prompts, a compaction and one more", async () => {
    const box = sandbox();
    box.global(NOTE);
    const responses = await Promise.all(Array.from({ length: 50 }, () => prompt(box)));
    await box.fire("after-compact", inSession);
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
    await Promise.all(Array.from({ length: 8 }, () => box.fire("PreToolUse", { ...inSession, ...bash("ls") })));
    expect(runs(box)).toBe(1);
    await box.fire("session-start", { ...inSession, source: "clear" });
    await box.fire("PreToolUse", { ...inSession, ...bash("ls") });
    expect(runs(box)).toBe(2);
  });
});

test("a non-blocking hook's context goes out once, with the next event that can carry it", async () => {
  const box = sandbox();
  box.global({ hooks: { PostToolUse: { id: "lint", command: "echo unused import", output: "context", async: true } } });
  await box.fire("PostToolUse", inSession);
  await until(() => box.log().some(({ status }) => status === "ok"));
  expect(texts(await box.fire("stop", inSession))).toEqual([]);
  expect(texts(await prompt(box, { session_id: "other" }))).toEqual([]);
  expect((await prompt(box)).context).toMatchObject([{ hook: "lint", text: "unused import", late: true }]);
  expect(texts(await prompt(box))).toEqual([]);
});
