import { expect, test } from "vitest";
import { fullAbilities } from "../../../src/protocol/abilities.js";
import { eventNamed } from "../../../src/protocol/events.js";
import { contextText } from "../../../src/protocol/response.js";
import { fireHere } from "../../support/engine.js";
import { bash, codes, sandbox, texts } from "../../support/sandbox.js";

const able = (event, changes) => ({ abilities: { ...fullAbilities(eventNamed(event)), ...changes } });

test("a pause ends after 30 s, and one more timeout starts the next", async () => {
  const box = sandbox();
  box.global({ hooks: { stop: { command: "sleep 300", timeoutMs: 20 } } });
  const seen = [];
  for (const time of [0, 1, 2, 30_001, 30_002, 30_003])
    seen.push(...codes(await fireHere(box, "stop", {}, { now: () => time })));
  expect(seen).toEqual(["timeout", "timeout", "timeout", "paused", "timeout", "paused"]);
});

test("a repeated status goes out again once the throttle has passed", async () => {
  const box = sandbox();
  box.global({ hooks: { "subagent-status": { answer: {} } } });
  const seen = [];
  for (const time of [0, 4999, 5000]) {
    seen.push(
      (await fireHere(box, "subagent-status", { session_id: "s", id: "a", status: "active" }, { now: () => time }))
        .hooks[0].status,
    );
  }
  expect(seen).toEqual(["ok", "skipped", "ok"]);
});

test("an override that the caller cannot apply is dropped before later hooks see it, and so is its allow", async () => {
  const box = sandbox();
  box.global({
    hooks: { PreToolUse: [{ answer: { decision: "allow", tool_input: { command: "other" } } }, "cat >seen.json"] },
  });
  const response = await fireHere(box, "PreToolUse", bash("ls"), able("PreToolUse", { overrides: [] }));
  expect([response.decision, codes(response), JSON.parse(box.read("seen.json")).tool_input]).toEqual([
    "none",
    ["override-dropped"],
    { command: "ls" },
  ]);
});

test("context waits if the caller takes none, and counts as sent only once it has gone out", async () => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { answer: { context: "note" }, retention: "session" } } });
  const tool = () => fireHere(box, "PreToolUse", { session_id: "s" }, able("PreToolUse", { context: false }));
  const prompt = () => fireHere(box, "UserPromptSubmit", { session_id: "s" });
  const sent = [];
  for (const step of [tool, tool, prompt, tool, prompt]) sent.push(texts(await step()));
  expect(sent).toEqual([[], [], ["note"], [], []]);
});

test("a cap in bytes holds for text that is not ASCII", async () => {
  const box = sandbox();
  box.global({ hooks: { sessionStart: ["語", "é"].map((letter) => ({ answer: { context: letter.repeat(3000) } })) } });
  const bytes = Buffer.byteLength(
    contextText(await fireHere(box, "session-start", {}, able("session-start", { maxContextBytes: 1000 }))),
  );
  expect([bytes > 990, bytes <= 1000]).toEqual([true, true]);
});
