import { expect, test } from "vitest";
import { readOutput } from "../../src/protocol/output.js";

const read = (stdout, exit = 0) => {
  const text = typeof stdout === "string" ? stdout : JSON.stringify(stdout);
  return readOutput({ output: "auto", event: "user-prompt-submit" }, { stdout: text, stderr: "", tail: text, exit });
};
const specific = (fields) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });

test.each([
  [
    { decision: "block", reason: "r" },
    { decision: "deny", reason: "r" },
  ],
  [{ decision: "approve" }, { decision: "allow" }],
  [
    { continue: false, stopReason: "r", systemMessage: "m" },
    { halt: true, reason: "r", message: "m" },
  ],
  [{ continue: true, suppressOutput: true, decision: null }, {}],
  [specific({ permissionDecision: "ask", permissionDecisionReason: "r" }), { decision: "ask", reason: "r" }],
  [{ decision: "allow", ...specific({ permissionDecision: "deny" }) }, { decision: "deny" }],
  [
    specific({ updatedInput: { command: "x" }, additionalContext: "c" }),
    { overrides: { tool_input: { command: "x" } }, context: "c" },
  ],
  [specific({ updatedToolOutput: "t" }), { overrides: { tool_response: "t" } }],
  [
    specific({ decision: { behavior: "deny", message: "r", interrupt: true } }),
    { decision: "deny", reason: "r", halt: true },
  ],
  [
    { inject: "a", additionalContext: "b", model: "m" },
    { context: "b\n\na", overrides: { model: "m" } },
  ],
  [{ decision: "deny", reason: 5, context: {} }, { decision: "deny" }],
  ['\uFEFF{"decision":"deny"}\r\n', { decision: "deny" }],
  ['Hello\n{\n  "decision": "deny"\n}\nBye', { decision: "deny" }],
  ['{"log":1}\n{"decision":"deny"}', { decision: "deny" }],
  ["[INFO] plain text", { context: "[INFO] plain text" }],
])("%j means %j", (stdout, answer) => {
  expect(read(stdout).answer).toEqual(answer);
});

test.each([{ decision: "maybe" }, { context: 4 }, { overrides: { history: [] } }, '[{"decision":"allow"}]', '{"a":'])(
  "%j is malformed",
  (stdout) => {
    expect(read(stdout).failure.code).toBe("malformed");
  },
);

test("a JSON denial stands at any exit code; an allow does not", () => {
  expect(read({ decision: "deny" }, 1).answer).toEqual({ decision: "deny" });
  expect(read({ decision: "allow" }, 1)).toMatchObject({ failure: { code: "crash" } });
});

test("an answer with no known key gets a warning", () => {
  expect(read({ verdict: "fine" })).toMatchObject({ answer: {}, warnings: [{ code: "unknown-answer" }] });
});

test.each([
  { decison: "deny" },
  { decison: "deny", reason: "no" },
  { block: true, reason: "no" },
  { allowed: false },
  { decision: "allow", permission: "deny" },
  { hookSpecificOutput: { hookEventName: "PreToolUse", decision: "deny" } },
  { hookSpecificOutput: { permissionDecison: "ask" } },
  { hookSpecificOuput: { permissionDecision: "deny" } },
])("a refusal under a key that is not read is a failure: %j", (answer) => {
  expect(read(answer)).toMatchObject({ failure: { code: "malformed" } });
});

test.each([
  [{ block: true, decision: "deny" }, "deny"],
  [{ hookSpecificOutput: { permissionDecision: "ask", additionalContext: "block" } }, "ask"],
  [{ permission: "ask", hookSpecificOutput: { permissionDecision: "ask" } }, "ask"],
  [{ data: { verdict: "deny" }, block: false }, undefined],
])("these are not such refusals: %j", (answer, decision) => {
  const { failure, answer: result } = read(answer);
  expect([failure, result.decision]).toEqual([undefined, decision]);
});

const SOURCE = 'int f(void)\n{\n  return puts("continue");\n}\n';

test("a denial is found after 15 MB of source code", () => {
  expect(read(`${SOURCE.repeat(350_000)}{\n"decision": "deny"\n}`).answer).toEqual({ decision: "deny" });
});

test.each([
  ["10000 lines", 'log {"decision": no}\n'.repeat(10_001)],
  ["100000 values", `log\n{"halt":false,"data":[${"{},".repeat(200_000)}{}]}`],
  ["100000 values", `{"data":[${"{},".repeat(200_000)}{}]}`],
])("output past the limit of %s is refused", (limit, stdout) => {
  expect(read(stdout).failure).toMatchObject({ code: "oversized", cause: expect.stringContaining(limit) });
});

test("commas within a text are not values", () => {
  const context = '\\",{'.repeat(300_000);
  expect(read({ context }).answer).toEqual({ context });
});
