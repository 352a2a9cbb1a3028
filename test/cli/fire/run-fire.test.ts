import { PassThrough, Readable } from "node:stream";
import { expect, test, vi } from "vitest";
import { monotonicMs } from "../../../src/base/duration.js";
import { runFire } from "../../../src/cli/fire/run-fire.js";
import { bash, fixture, isAlive, sandbox, texts, until } from "../../support/sandbox.js";

vi.stubGlobal("__BUILD_ID__", "source");

const call = (box, argv, payload, more = {}) =>
  runFire({
    argv,
    startedAt: monotonicMs(),
    cwd: box.project,
    env: box.env,
    stdin: Readable.from(JSON.stringify(payload)),
    ...more,
  });

test("one process serves calls at once, each with its own folder, environment and stdin", async () => {
  const boxes = [sandbox(), sandbox()];
  const calls = boxes.map(async (box, at) => {
    const meet = `touch here; ${fixture("waits-for.sh")} '${boxes[1 - at].path("here")}'`;
    box.global({
      hooks: { before_turn: { command: `${meet}; echo "$WHO $PWD"; grep -o 'prompt [01]'`, timeout: 30 } },
    });
    return call(box, ["before_turn"], { prompt: `prompt ${at}` }, { env: { ...box.env, WHO: `caller ${at}` } });
  });
  const replies = await Promise.all(calls);
  expect(replies.map(({ stdout }) => texts(JSON.parse(stdout)))).toEqual(
    boxes.map(({ project }, at) => [`caller ${at} ${project}\nprompt ${at}`]),
  );
  expect(replies.map(({ stderr, exitCode }) => [stderr, exitCode])).toEqual(Array(2).fill(["", 0]));
});

test.each([
  [["PreToolUse"], 2, /"decision":"deny"/, /^$/],
  [["PreToolUse", "--config", "other.yaml"], 3, /"decision":"ask"/, /^$/],
  [["PreToolUse", "--payload", "read.json"], 0, /"decision":"none"/, /^$/],
  [["PreToolUse", "--verbose"], 2, /"decision":"deny"/, /deny: refuse the tool/],
  [["PreToolUse", "--agent", "claude-code"], 0, /"permissionDecision":"deny"/, /^$/],
  [["PreToolUse", "--agent", "claude-cdoe"], 0, /"permissionDecision":"deny"/, /Did you mean claude-code/],
  [["PreToolUs"], 1, /"code":"usage"/, /Did you mean before-tool-call/],
  [["--help"], 0, /^Usage: hookrun fire/, /^$/],
])(
  "%j is answered without this process's folder, environment, arguments or streams",
  async (argv, exitCode, out, err) => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { matcher: "Bash", command: "echo No >&2; exit 2" } } });
    box.write("other.yaml", "hooks: { PreToolUse: { answer: { decision: ask } } }");
    box.write("read.json", { tool_name: "Read" });
    vi.stubEnv("HOOKRUN_DISABLE", "1");
    const reply = await call(box, argv, bash("ls")).finally(vi.unstubAllEnvs);
    expect(reply).toEqual({ exitCode, stdout: expect.stringMatching(out), stderr: expect.stringMatching(err) });
  },
);

test("the signal ends a running hook, and a wait for stdin, even if it has fired already", async () => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { command: fixture("ignores-term.sh"), critical: true, timeout: 50 } } });
  const controller = new AbortController();
  const { signal } = controller;
  const calls = [
    { signal },
    { signal, stdin: new PassThrough() },
    { signal: AbortSignal.abort(), stdin: new PassThrough() },
  ];
  const replies = Promise.all(calls.map((more) => call(box, ["PreToolUse"], bash("ls"), more)));
  await until(() => box.exists("child.pid") && box.read("child.pid"));
  controller.abort();
  const responses = (await replies).map(({ stdout }) => JSON.parse(stdout));
  expect(responses.map(({ decision }) => decision)).toEqual(["deny", "deny", "deny"]);
  expect([responses[0].error.code, responses[2].error.code]).toEqual(["aborted", "aborted"]);
  await until(() => !isAlive(box.read("child.pid")));
});
