import { join } from "node:path";
import { expect, test } from "vitest";
import { fingerprint } from "../../src/base/fingerprint.js";
import { SESSIONS } from "../../src/state/session-record.js";
import { Store } from "../../src/state/store.js";
import { fireHere } from "../support/engine.js";
import { codes, sandbox, texts } from "../support/sandbox.js";
import { inSession, prompt, runs } from "../support/session.js";

const threadWith = (...waiting) => ({
  sent: {},
  ran: [],
  stopBlocks: 0,
  late: waiting.map((text) => ({
    id: "a",
    key: "a",
    scope: "global",
    retention: "turn",
    text,
    layer: "l",
    budget: 1e4,
    late: true,
  })),
});

test("an oversized record shrinks, says so once, and still lets a hook run once among eight calls", async () => {
  const box = sandbox();
  box.global({ hooks: { "user-prompt-submit": { command: "echo >>runs", once: true, timeout: 30 } } });
  const ended = Array.from({ length: 24 }, (_, at) => [`agent${at}`, threadWith(...Array(7).fill("x".repeat(1e5)))]);
  const store = new Store(box.state);
  store.write(SESSIONS, "s", { threads: { main: threadWith("Kept."), ...Object.fromEntries(ended) }, subagents: {} });
  const responses = await Promise.all(Array.from({ length: 8 }, () => prompt(box)));
  expect(runs(box)).toBe(1);
  expect(responses.flatMap(texts)).toEqual(["Kept."]);
  expect(responses.flatMap(({ warnings }) => warnings)).toEqual([
    { code: "context-dropped", message: expect.stringContaining("158 texts") },
  ]);
  expect(store.sizeOf(SESSIONS, "s")).toBeLessThan(1.1e6);
});

test("the late context of subagents stays bounded, and a loss is reported", async () => {
  const box = sandbox();
  box.global({ hooks: { "after-tool-call": { answer: { context: "x".repeat(1e5) } } } });
  const abilities = { overrides: [] };
  const warned = [];
  for (let at = 0; at < 12; at++)
    warned.push(codes(await fireHere(box, "after-tool-call", { ...inSession, agent_id: `a${at}` }, { abilities })));
  expect(warned).toEqual([...Array(10).fill([]), ["context-dropped"], ["context-dropped"]]);
  expect(new Store(box.state).sizeOf(SESSIONS, "s")).toBeLessThan(1.1e6);
});

test("a lock is not waited for long past the deadline", () => {
  const box = sandbox();
  const store = new Store(box.state);
  const file = join(box.state, "sessions", `${fingerprint("s")}.json`);
  box.write(`${file}.lock/owner`, "");
  store.deadlineAt = -Infinity;
  expect(store.update(SESSIONS, "s", () => ({ threads: {}, subagents: {} }))).toBe(false);
  expect([...store.problems]).toEqual([`${file} stayed locked for too long`]);
});
