import { expect, test } from "vitest";
import { bash, isAlive, sandbox, texts, until } from "../support/sandbox.js";
import { expectValid } from "../support/schemas.js";
import { stdioServer } from "../support/stdio-server.js";

const DENY = { PreToolUse: { runs: "git push", answer: { decision: "deny", reason: "No" }, critical: true } };
const push = { event: "before-tool-call", payload: bash("git push") };
const HANGS = { "my:hang": { command: "echo $$ >pid; sleep 60", timeout: 60, critical: true } };

function served(hooks, args) {
  const box = sandbox();
  box.global({ hooks });
  return { box, server: stdioServer(box, args) };
}

test("a reply holds what fire prints, and the server exits after the last once stdin has closed", async () => {
  const box = sandbox();
  box.global({ hooks: DENY });
  const input = `\uFEFF${JSON.stringify({ id: "a", ...push })}\r\n\r\n${JSON.stringify({ id: 0, event: "stop" })}`;
  const { stdout, exitCode } = await box.run(["serve", "--stdio"], { input });
  const replies = stdout.trim().split("\n").map(JSON.parse);
  const { response } = replies.find(({ id }) => id === "a");
  expectValid("response", response);
  expect(await box.fire(push.event, push.payload)).toMatchObject({ decision: "deny", reason: response.reason });
  expect([replies.find(({ id }) => id === 0).response.decision, exitCode]).toEqual(["none", 0]);
});

test("each request has its own agent, folder, variables and deadline", async () => {
  const { box, server } = served({ ...DENY, ...HANGS, SessionStart: 'echo "$PWD $NAME $LANG"' });
  box.write("other/file", "");
  expect(await server.ask({ ...push, event: "PreToolUse", agent: "claude-code" })).toMatchObject({
    response: { hookSpecificOutput: { permissionDecision: "deny" } },
    exit_code: 0,
  });
  const start = async (more) => texts((await server.ask({ event: "session-start", ...more })).response);
  expect(await start({ cwd: "other", env: { NAME: "x", LANG: null } })).toEqual([`${box.path("other")} x`]);
  expect(await start({ agent: null })).toEqual([`${box.project}  C.UTF-8`]);
  for (const deadline of [0.2, "200ms"])
    expect((await server.ask({ event: "my:hang", deadline })).response.reason).toContain("deadline of 200 ms");
});

test("replies come as each request ends, and a cancelled one ends its hooks", async () => {
  const { box, server } = served({ ...DENY, ...HANGS });
  const slow = server.ask({ id: "slow", event: "my:hang" });
  const hook = await until(() => box.exists("pid") && box.read("pid"));
  expect((await server.ask(push)).response.decision).toBe("deny");
  server.send({ id: "unknown", cancel: true });
  server.send({ id: "slow", cancel: true });
  expect((await slow).response).toMatchObject({ decision: "deny", error: { code: "aborted" } });
  expect(isAlive(hook)).toBe(false);
});

test("many requests wait side by side", async () => {
  const command = 'touch "at-$HOOKRUN_SESSION_ID"; until [ "$(ls at-* | wc -l)" = 20 ]; do sleep 0.2; done';
  const { server } = served({ "my:meet": { command, timeout: 50 } });
  const asked = Array.from({ length: 20 }, (_, n) => server.ask({ event: "my:meet", payload: { session_id: `${n}` } }));
  expect((await Promise.all(asked)).map(({ response }) => response.hooks[0].status)).toEqual(Array(20).fill("ok"));
});

test("a thousand requests at once each get their own reply", async () => {
  const { server } = served(DENY);
  const commands = Array.from({ length: 1000 }, (_, n) => (n % 3 ? "ls" : "git push"));
  const replies = await Promise.all(commands.map((command) => server.ask({ ...push, payload: bash(command) })));
  expect(replies.map(({ response }) => response.decision)).toEqual(commands.map((c) => (c === "ls" ? "none" : "deny")));
});

test.each(
  [
    ["not json", null, "is not JSON"],
    ["[1]", null, "not a JSON object"],
    ['{"event":"stop"}', null, "'id'"],
    ['{"id":7}', 7, "'event'"],
    ['{"id":7,"event":"stop","cwd":1}', 7, '"cwd" must be string'],
    ['{"id":12345678901234567890,"event":"stop"}', null, "as a string"],
    [`{"id":7,"event":"stop","payload":"${"x".repeat(70e6)}"}`, 7, "longer than 65 MiB"],
  ].map(([line, id, message]) => ({ line, id, message })),
)("a bad line gets an error with $message, and the server goes on", async ({ line, id, message }) => {
  const { server } = served(DENY);
  server.send(line);
  expect(await server.replyTo(id)).toMatchObject({ error: { message: expect.stringContaining(message) } });
  expect((await server.ask(push)).response.decision).toBe("deny");
});

test.each([
  ["a list", "[]", "payload-invalid"],
  ["nested too deeply", `${"[".repeat(1e5)}${"]".repeat(1e5)}`, "payload-too-large"],
])("a payload that is %s is refused, so a critical hook denies", async (_, payload, code) => {
  const { server } = served(DENY);
  server.send(`{"id":1,"event":"before-tool-call","payload":${payload}}`);
  expect((await server.replyTo(1)).response).toMatchObject({ decision: "deny", error: { code } });
});

test("a long line is served, and can be cancelled at once", async () => {
  const { server } = served({ ...HANGS, "my:count": "wc -c" });
  const payload = { prompt: "\u2028".repeat(2e6) };
  expect(Number(texts((await server.ask({ event: "my:count", payload })).response)[0])).toBeGreaterThan(6e6);
  const slow = server.ask({ id: "slow", event: "my:hang", payload });
  server.send({ id: "slow", cancel: true });
  expect((await slow).response.error.code).toBe("aborted");
});

test.each(["SIGTERM", "SIGKILL"])("no hook outlives a server that gets %s", async (signal) => {
  const { box, server } = served(HANGS);
  server.send({ id: 1, event: "my:hang" });
  const hook = await until(() => box.exists("pid") && box.read("pid"));
  server.child.kill(signal);
  expect(await until(() => !isAlive(hook) && !isAlive(server.child.pid))).toBe(true);
});

test.each([0, -1, "soon"])("a deadline of %j is refused, so a critical hook denies", async (deadline) => {
  const { box, server } = served(DENY);
  const refused = { decision: "deny", error: { code: "usage" } };
  expect((await server.ask({ ...push, deadline })).response).toMatchObject(refused);
  expect(await box.fire(push.event, push.payload, { args: ["--deadline", `${deadline}`] })).toMatchObject(refused);
});

test("what a warm module does to its process does not reach its next call", async () => {
  const box = sandbox();
  const handler = `() => { const seen = [process.pid, process.env.LEFT, process.umask(0)].join(); process.env.LEFT = "1"; return seen; }`;
  const path = box.write(
    "leaky.mjs",
    `export const warm = true;\nexport default (api) => api.on("session-start", ${handler});`,
  );
  box.global({ plugins: { entries: { leaky: { path } } } });
  const server = stdioServer(box);
  const seen = async () => texts((await server.ask({ event: "session-start" })).response);
  const first = await seen();
  expect([first.length, await seen()]).toEqual([1, first]);
});
