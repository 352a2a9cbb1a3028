import { describe, expect, test } from "vitest";
import { lacks } from "../../support/programs.js";
import { BIN, NODE, sandbox, until } from "../../support/sandbox.js";

const record = (name) => ({ command: `cat > ${name}.json`, timeout: 30 });
const RECORDERS = { PreToolUse: record("before"), PostToolUse: record("after"), PostToolUseFailure: record("error") };
const AWKWARD = ["a b", "it's", "$(touch ran)", "`touch ran`", "*", "", "x\ny", "!", "~", "\\", "--json"];

function withHooks(hooks) {
  const box = sandbox();
  box.global({ hooks });
  return {
    ...box,
    exec: (argv, options) => box.run(["exec", "--", ...argv], options),
    saw: (name) => JSON.parse(box.read(`${name}.json`)),
  };
}

test("passes the streams through, and tells the hooks of both ends", async () => {
  const box = withHooks(RECORDERS);
  const argv = ["sh", "-c", "cat; echo err >/dev/stderr"];
  expect(await box.exec(argv, { input: "in" })).toEqual({ stdout: "in", stderr: "err\n", exitCode: 0 });
  const { tool_name, tool_input, tool_use_id } = box.saw("before");
  expect([tool_name, tool_input.command]).toEqual(["Bash", "sh -c 'cat; echo err >/dev/stderr'"]);
  expect(box.saw("after")).toMatchObject({
    tool_use_id,
    tool_response: { stdout: "in", stderr: "err\n" },
    exit_code: 0,
    duration_ms: expect.any(Number),
  });
  expect(box.exists("error.json")).toBe(false);
});

test.each([
  [["sh", "-c", "echo oops >&2; exit 7"], 7, "Exit code 7\noops"],
  [["no such program"], 127, expect.stringContaining("command not found. For shell syntax")],
  [["/"], 126, expect.stringContaining("cannot be run")],
])("%j is a tool-error, and exits %i", async (argv, exitCode, error) => {
  const box = withHooks(RECORDERS);
  expect(await box.exec(argv)).toMatchObject({ exitCode });
  expect(box.saw("error")).toMatchObject({ exit_code: exitCode, error });
});

test.each([
  [{ answer: { decision: "deny", reason: "not today" } }, 2, /Denied: not today/],
  [{ answer: { decision: "ask" } }, 3, /no terminal/],
  [{ answer: { tool_input: { cmd: "true" } } }, 1, /no command/],
  [{ command: "exit 1", critical: true }, 2, /critical hook/],
])("%j stops the command", async (hook, exitCode, message) => {
  const box = withHooks({ PreToolUse: hook });
  expect(await box.exec(["touch", "ran"])).toEqual({ exitCode, stdout: "", stderr: expect.stringMatching(message) });
  expect(box.exists("ran")).toBe(false);
});

test.skipIf(lacks("python3")).each([
  ["y", true],
  ["n", false],
])("on a terminal, the answer %s to an ask", async (answer, runs) => {
  const box = withHooks({ PreToolUse: { answer: { decision: "ask" } } });
  const onTerminal = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  const { child, ended } = box.start("python3", ["-c", onTerminal, "hookrun", "exec", "touch", "ran"]);
  child.stdin.write(`${answer}\n`);
  expect(await ended).toMatchObject({ exitCode: runs ? 0 : 3, stdout: expect.stringContaining("Run touch ran?") });
  expect(box.exists("ran")).toBe(runs);
});

test.each([
  ["as typed", []],
  ["inside a rewrite", [{ command: NODE, args: ["rewrite.cjs"], timeout: 30 }]],
])("arguments arrive whole %s", async (_, hooks) => {
  const box = withHooks({ PreToolUse: hooks });
  box.write(
    "rewrite.cjs",
    `const { command } = JSON.parse(require("fs").readFileSync(0)).tool_input;
     console.log(JSON.stringify({ tool_input: { command: command + " | tee rewritten" } }));`,
  );
  expect((await box.exec(["printf", "[%s]", ...AWKWARD])).stdout).toBe(AWKWARD.map((word) => `[${word}]`).join(""));
  expect([box.exists("ran"), box.exists("rewritten")]).toEqual([false, hooks.length > 0]);
});

test("an objection to the result is told, and the exit code stays the command's", async () => {
  const box = withHooks({ PostToolUse: { answer: { decision: "deny", reason: "too loud" } } });
  expect(await box.exec(["echo", "hi"])).toEqual({
    exitCode: 0,
    stdout: "hi\n",
    stderr: expect.stringContaining("too loud"),
  });
});

describe.each([
  ["inherited", {}],
  ["captured", RECORDERS],
])("with its output %s", (_, hooks) => {
  test("binary output reaches a slow reader whole", async () => {
    const script = "head -c 3000000 /dev/urandom > data; hookrun exec -- cat data | (sleep 0.3; cmp - data)";
    expect(await withHooks(hooks).shell(script)).toMatchObject({ exitCode: 0, stderr: "" });
  });

  test("a reader that leaves ends the command", async () => {
    const script = "hookrun exec -- yes | head -1; echo ${PIPESTATUS[0]}";
    expect(await withHooks(hooks).shell(script)).toMatchObject({ stdout: "y\n141\n", stderr: "" });
  });

  test.runIf(process.platform === "linux")("output that cannot be written is a failure", async () => {
    expect(await withHooks(hooks).shell("hookrun exec -- echo hi >/dev/full")).toMatchObject({ exitCode: 1 });
    expect(await withHooks(hooks).shell("hookrun exec -- true >/dev/full")).toMatchObject({ exitCode: 0 });
  });

  test("what the command leaves running is not waited for, and keeps its output", async () => {
    const script = "hookrun exec -- sh -c '(until test -e go; do sleep 0.05; done; echo late) &'; echo back; touch go";
    expect((await withHooks(hooks).shell(script)).stdout).toBe("back\nlate\n");
  });
});

describe("signals", () => {
  async function started(script) {
    const box = withHooks(RECORDERS);
    const running = box.start(NODE, [BIN, "exec", "--", "sh", "-c", script], { detached: true });
    await until(() => box.exists("ready"));
    return { box, ...running };
  }

  test("a command that dies of one takes hookrun with it, after the hooks", async () => {
    const { box, child, ended } = await started("touch ready; exec sleep 300");
    child.kill("SIGTERM");
    await ended;
    expect(child.signalCode).toBe("SIGTERM");
    expect(box.saw("error")).toMatchObject({ exit_code: 143, is_interrupt: true });
  });

  test.each([
    ["hookrun", 1],
    ["the whole group", -1],
  ])("one sent to %s arrives once", async (_, sign) => {
    const script = "trap 'echo int; touch got' INT; trap 'exit 5' USR2; touch ready; while :; do sleep 0.02; done";
    const { box, child, ended } = await started(script);
    process.kill(sign * child.pid, "SIGINT");
    await until(() => box.exists("got"));
    child.kill("SIGUSR2");
    expect(await ended).toMatchObject({ stdout: "int\n", exitCode: 5 });
  });
});
