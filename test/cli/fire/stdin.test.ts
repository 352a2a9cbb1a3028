import { describe, expect, test } from "vitest";
import { bash, BIN, NODE, sandbox } from "../../support/sandbox.js";

describe("bad input", () => {
  const BAD = [
    ["not JSON", "hello", "payload-invalid"],
    ["cut short", '{"tool_name": "Ba', "payload-invalid"],
    ["an array", "[]", "payload-invalid"],
    ["two values", "{} {}", "payload-invalid"],
    ["empty", "", "payload-invalid"],
    ["a wrong type", '{"cwd": 4}', "payload-invalid"],
    ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), "payload-invalid"],
    ["another version", '{"version": 2}', "payload-version"],
    ["too deep", `{"a":${"[".repeat(100_000)}`, "payload-too-large"],
    ["too large", `{"a":"${"x".repeat(64 * 1024 * 1024)}"}`, "payload-too-large"],
  ];

  test.each(BAD.map(([name]) => name))("%s is an error, and a denial where there is a critical hook", async (name) => {
    const [, input, code] = BAD.find((row) => row[0] === name);
    const box = sandbox();
    const response = await box.fire("PreToolUse", input);
    expect(response).toMatchObject({ decision: "none", error: { code }, exitCode: 1 });
    expect(response.stderr).toMatch(/^hookrun: .*\n$/);
    box.global({ hooks: { PreToolUse: { command: "true", critical: true } } });
    expect(await box.fire("PreToolUse", input)).toMatchObject({ decision: "deny", error: { code }, exitCode: 2 });
  });

  test("an unreadable payload never denies a stop", async () => {
    const box = sandbox();
    box.global({ hooks: { Stop: { command: "true", critical: true } } });
    expect(await box.fire("Stop", "{")).toMatchObject({ decision: "none", exitCode: 1 });
  });

  test.each([
    ["PreToolUs", [], "Did you mean before-tool-call"],
    ["stop", ["--dry-rn"], "--dry-run"],
    ["stop", ["--deadline", "soon"], "500ms"],
  ])("`fire %s %s` is a usage error, in a response", async (event, args, hint) => {
    expect(await sandbox().fire(event, {}, { args })).toMatchObject({
      error: { code: "usage", message: expect.stringContaining(hint) },
      exitCode: 1,
    });
  });

  test.each(["", " \r\n", '\uFEFF{\r\n"prompt": "}\\""\r\n}\r\n'])(
    "%j is a fine payload for a prompt",
    async (input) => {
      expect(await sandbox().fire("user-prompt-submit", input)).toMatchObject({ exitCode: 0 });
    },
  );
});

test("a whole value is enough, even if stdin stays open; silence is an error", async () => {
  const box = sandbox();
  const whole = box.start(NODE, [BIN, "fire", "stop"]);
  whole.child.stdin.write("{}");
  expect((await whole.ended).exitCode).toBe(0);
  const silent = box.start(NODE, [BIN, "fire", "stop", "--deadline", "200ms"]);
  expect(JSON.parse((await silent.ended).stdout).error.code).toBe("payload-invalid");
});

describe.each([[[]], [["--agent", "claude-code"]]])("the deadline includes the wait for stdin, with %j", (args) => {
  function start(command) {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { command, critical: true, timeout: 60 } } });
    return box.start(NODE, [BIN, "fire", "PreToolUse", "--deadline", "2s", ...args]);
  }

  test("a hook gets only the time that is left", async () => {
    const { child, ended } = start("sleep 1.2");
    setTimeout(() => child.stdin.end(JSON.stringify(bash("ls"))), 1500);
    expect((await ended).stdout).toMatch(/"deny".* 2 s/);
  });

  test("a payload that trickles in is given up on", async () => {
    const { child, ended } = start("true");
    child.stdin.write("{");
    const drip = setInterval(() => child.stdin.write(" "), 100);
    const { stdout } = await ended.finally(() => clearInterval(drip));
    expect(stdout).toMatch(/"deny".*within 2 s/);
  });
});
