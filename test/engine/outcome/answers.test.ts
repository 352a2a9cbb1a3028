import { describe, expect, test } from "vitest";
import { lacks } from "../../support/programs.js";
import { bash, codes, sandbox, says, statuses, texts } from "../../support/sandbox.js";

async function fireWith(event, hooks, payload = bash("ls"), options = {}) {
  const box = sandbox();
  box.global({ hooks: { [event]: hooks } });
  return box.fire(event, payload, options);
}

describe("decisions", () => {
  test.each([
    [{ decision: "allow" }, "allow", 0],
    [{ decision: "ask", reason: "sure?" }, "ask", 3],
    [{ decision: "deny" }, "deny", 2],
    [{ halt: true }, "deny", 2],
  ])("%j is %s, with exit code %i", async (answer, decision, exitCode) => {
    expect(await fireWith("PreToolUse", says(answer))).toMatchObject({ decision, exitCode });
  });

  test("--exit-zero keeps the decision", async () => {
    const response = await fireWith("PreToolUse", "exit 2", bash("ls"), { args: ["--exit-zero"] });
    expect(response).toMatchObject({ decision: "deny", exitCode: 0 });
  });

  test.each([[[]], [["true"]], [[{ command: "sleep 9", timeoutMs: 100 }]]])("%j is none, not allow", async (hooks) => {
    expect(await fireWith("PreToolUse", hooks)).toMatchObject({ decision: "none", exitCode: 0 });
  });

  test("a denial after a greeting stands, with a warning; an allow does not", async () => {
    const denied = await fireWith("PreToolUse", `echo Hello; ${says({ decision: "deny", reason: "no" })}`);
    expect([denied.decision, denied.reason, codes(denied)]).toEqual(["deny", "no", ["noise"]]);
    expect((await fireWith("PreToolUse", `echo Hello; ${says({ decision: "allow" })}`)).decision).toBe("none");
  });

  test("a denial stands if the hook then hangs", async () => {
    const response = await fireWith("PreToolUse", { command: `${says({ decision: "deny" })}; sleep 60`, timeout: 2 });
    expect([response.decision, codes(response)]).toEqual(["deny", ["timeout"]]);
  });

  test("halt beats a denial on stop", async () => {
    const hooks = [
      { hooks: [{ answer: { decision: "deny" } }, { answer: { continue: false, stopReason: "enough" } }] },
    ];
    expect(await fireWith("Stop", hooks, {})).toMatchObject({
      decision: "none",
      halt: true,
      reason: "enough",
      exitCode: 2,
    });
  });

  test("answers change nothing on an observer event", async () => {
    const response = await fireWith("notification", says({ decision: "deny", context: "x" }), {});
    expect([response.decision, response.context, codes(response)]).toEqual(["none", [], ["ignored"]]);
  });

  test("summaries, data and messages are merged in config order", async () => {
    const hooks = ["a", "b"].map((id) => ({ id, answer: { summary: id, data: { id }, message: `from ${id}` } }));
    expect(await fireWith("deploy", hooks, {})).toMatchObject({
      summary: "a\nb",
      data: { a: { id: "a" }, b: { id: "b" } },
      messages: ["from a", "from b"],
    });
  });
});

describe("failures", () => {
  const BROKEN = [
    ["sleep 9", "timeout", "timed out"],
    ["exit 1", "crash", "exited with code 1"],
    ["no-such-tool", "launch", "not found"],
    [`echo '{"deci'`, "malformed", "does not parse"],
  ];

  test.each(BROKEN)("critical `%s` denies, naming hook and cause", async (command, code, cause) => {
    const response = await fireWith("PreToolUse", { id: "guard", command, timeout: 2, critical: true });
    expect(response).toMatchObject({ decision: "deny", reason: expect.stringMatching(`"guard".*${cause}`) });
    expect(codes(response)).toEqual([code]);
    expect(response.messages[0]).toContain("hookrun disable guard");
    expect(response.reason).not.toContain("hookrun disable");
  });

  test.each(BROKEN)("advisory `%s` warns", async (command, code) => {
    const response = await fireWith("PreToolUse", { command, timeout: 2 });
    expect([response.decision, codes(response)]).toEqual(["none", [code]]);
  });

  test("fallback: empty is a quiet success, and is still logged", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: { id: "a", command: "exit 1", fallback: "empty" } } });
    const response = await box.fire("stop");
    expect([statuses(response), codes(response)]).toEqual([{ a: "ok" }, []]);
    expect(box.log()[0]).toMatchObject({ hook: "a", failure: "crash" });
  });

  test("a critical failure only warns on stop, and withholds a tool's result", async () => {
    expect((await fireWith("Stop", { command: "exit 1", critical: true }, {})).decision).toBe("none");
    const hooks = [
      { command: "exit 1", critical: true, execution: "parallel" },
      { answer: { tool_response: "secret" }, execution: "parallel" },
    ];
    expect((await fireWith("PostToolUse", hooks.reverse())).overrides.tool_response).toContain("withheld");
  });

  test("a retry can succeed", async () => {
    const command = "[ -e tried ] && echo second || { touch tried; exit 1; }";
    expect(texts(await fireWith("sessionStart", { command, retries: 1 }, {}))).toEqual(["second"]);
  });

  test.each([
    ["./g.sh", "#!/bin/sh\r\nexit 0\r\n", 0o755, "CRLF"],
    ["sh g.sh", "echo a\r\nexit 0\r\n", 0o644, "CRLF"],
    ["./g.sh", "#!/bin/sh\nexit 0\n", 0o644, "not executable"],
    ["sh absent.sh", "", 0o644, "does not exist"],
  ])("`%s` with %j is a failure that names its cause", async (command, script, mode, cause) => {
    const box = sandbox();
    box.write("g.sh", script, mode);
    box.global({ hooks: { PreToolUse: command } });
    const response = await box.fire("PreToolUse", bash("ls"));
    expect(response).toMatchObject({
      decision: "none",
      warnings: [{ code: "launch", message: expect.stringContaining(cause) }],
    });
  });

  test.skipIf(lacks("python3"))("Python's exit code 2 for a missing script is no denial", async () => {
    expect(await fireWith("PreToolUse", "python3 absent.py")).toMatchObject({
      decision: "none",
      warnings: [{ code: "launch", message: expect.stringContaining("does not exist") }],
    });
  });

  test("exit 2 denies, even if it sounds like a missing file", async () => {
    expect(await fireWith("PreToolUse", "echo 'No such file' >&2; exit 2")).toMatchObject({
      decision: "deny",
      reason: "No such file",
    });
  });
});

describe("output modes", () => {
  test("check keeps the agent working, with the end of the output", async () => {
    const box = sandbox();
    box.write("package.json", { scripts: { test: "seq 5000; echo '1 failing'; exit 1" } });
    box.global({ hooks: { Stop: { command: "npm test", output: "check", timeout: 40 } } });
    const { decision, reason } = await box.fire("Stop");
    expect([decision, reason.endsWith("5000\n1 failing"), reason.length]).toEqual(["deny", true, 4000]);
  });

  test("context takes plain text on any event, and exit 2 as a failure", async () => {
    expect(texts(await fireWith("PostToolUse", { command: "echo note", output: "context" }))).toEqual(["note"]);
    expect(codes(await fireWith("PostToolUse", { command: "exit 2", output: "context" }))).toEqual(["crash"]);
    expect(texts(await fireWith("PostToolUse", "echo note"))).toEqual([]);
  });

  test("ignore gives a hook no say", async () => {
    const response = await fireWith("PreToolUse", {
      command: `${says({ decision: "deny" })}; exit 2`,
      output: "ignore",
    });
    expect([response.decision, codes(response)]).toEqual(["none", []]);
  });
});
