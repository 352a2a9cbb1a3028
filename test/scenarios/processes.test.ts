import { describe, expect, test } from "vitest";
import { bash, BIN, codes, fixture, isAlive, NODE, sandbox, says, statuses, texts, until } from "../support/sandbox.js";

describe("a hook's process", () => {
  test("is finished when it exits, and the child that holds its pipes lives on", async () => {
    const box = sandbox();
    box.global({ hooks: { sessionStart: "sleep 300 & echo $! >child.pid; echo ready" } });
    expect(texts(await box.fire("session-start"))).toEqual(["ready"]);
    expect(isAlive(box.read("child.pid"))).toBe(true);
    process.kill(Number(box.read("child.pid")));
  });

  test("loses its whole group on timeout, even if that ignores SIGTERM", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: { command: fixture("ignores-term.sh"), timeout: 1 } } });
    expect(statuses(await box.fire("stop"))).toEqual({ "ignores-term": "timeout" });
    await until(() => !isAlive(box.read("child.pid")));
    expect(box.exists("leaked")).toBe(false);
  });

  test("need not read a large payload", async () => {
    const box = sandbox();
    box.global({ hooks: { userPromptSubmit: "echo fine" } });
    expect(texts(await box.fire("user-prompt-submit", { prompt: "x".repeat(2_000_000) }))).toEqual(["fine"]);
  });

  test.each([
    ["prompt", { prompt: "p".repeat(200_000) }],
    ["file_path", { tool_input: { file_path: "f".repeat(200_000) } }],
    ["NUL", { session_id: "a\0b" }],
  ])("starts and gets the whole payload, whatever its %s", async (_, payload) => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: "cat >seen.json" } });
    expect(statuses(await box.fire("PreToolUse", payload))).toEqual({ cat: "ok" });
    expect(JSON.parse(box.read("seen.json"))).toMatchObject(payload);
  });

  test("fails when it floods stdout", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: { command: fixture("floods.sh"), timeout: 30 } } });
    expect(codes(await box.fire("stop"))).toEqual(["oversized"]);
  });

  test("does not read the user's .bashrc", async () => {
    const box = sandbox();
    box.write(`${box.home}/.bashrc`, "echo welcome");
    box.global({ hooks: { sessionStart: "echo hello" } });
    expect(texts(await box.fire("session-start"))).toEqual(["hello"]);
  });

  test("never has payload text in its command line", async () => {
    const box = sandbox();
    box.global({ hooks: { PostToolUse: { command: 'echo "$HOOKRUN_FILE"', output: "context" } } });
    const response = await box.fire("PostToolUse", { tool_input: { file_path: "$(touch owned)`touch owned`" } });
    expect(texts(response)).toEqual([box.path("$(touch owned)`touch owned`")]);
    expect(box.exists("owned")).toBe(false);
  });

  test.each(["SIGTERM", "SIGINT"])("ends when hookrun gets %s, which is no consent", async (signal) => {
    const box = sandbox();
    box.global({ hooks: { PreToolUse: { command: fixture("ignores-term.sh"), critical: true, timeout: 60 } } });
    const { child, ended } = box.start(NODE, [BIN, "fire", "PreToolUse"]);
    child.stdin.end(JSON.stringify(bash("ls")));
    await until(() => box.exists("child.pid") && box.read("child.pid"));
    child.kill(signal);
    expect(JSON.parse((await ended).stdout)).toMatchObject({ decision: "deny", error: { code: "aborted" } });
    await until(() => !isAlive(box.read("child.pid")));
  });

  test("that fires its own event runs once, while other guards run in the inner call", async () => {
    const box = sandbox();
    const again = { id: "again", command: "echo >>ran; hookrun fire PreToolUse >inner.json; true", timeout: 30 };
    box.global({ hooks: { PreToolUse: [again, { id: "guard", command: says({ decision: "deny" }) }] } });
    await box.fire("PreToolUse", bash("ls"));
    expect(box.read("ran")).toBe("\n");
    expect(statuses(JSON.parse(box.read("inner.json")))).toEqual({ again: "skipped", guard: "ok" });
  });
});

describe("a non-blocking hook", () => {
  const waiting = {
    id: "later",
    command: `${fixture("waits-for.sh")} go; touch done`,
    execution: "non-blocking",
    timeout: 50,
  };
  const logged = (box, status) =>
    until(() => box.log().find((line) => line.hook === "later" && line.status === status));

  test("holds none of the caller's pipes", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: waiting } });
    const { stdout } = await box.shell("echo {} | hookrun fire stop 2>&1 | cat");
    expect(statuses(JSON.parse(stdout))).toEqual({ later: "background" });
    expect(box.exists("done")).toBe(false);
    box.write("go", "");
    await logged(box, "ok");
  });

  test("outlives the caller's process group, and its outcome is logged", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: waiting } });
    await box.shell("echo {} | hookrun fire stop; kill -KILL 0", { detached: true });
    box.write("go", "");
    await logged(box, "ok");
    expect(box.exists("done")).toBe(true);
  });

  test("is held to its timeout", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: { ...waiting, command: fixture("ignores-term.sh"), timeout: 1 } } });
    await box.fire("stop");
    await logged(box, "timeout");
    await until(() => !isAlive(box.read("child.pid")));
  });

  test("that cannot start is logged", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: { ...waiting, command: "no-such-tool", args: [] } } });
    await box.fire("stop");
    expect(await logged(box, "failed")).toMatchObject({ failure: "launch" });
  });

  test("is skipped and logged when 64 are running", async () => {
    const box = sandbox();
    const hold = { ...waiting, id: "hold", command: "exec sleep 3" };
    box.global({ hooks: { stop: [...Array(64).fill(hold), waiting] } });
    await box.fire("stop");
    expect((await logged(box, "skipped")).reason).toContain("64 background hooks");
    await until(() => box.log().filter(({ status }) => status === "ok").length === 64);
  });
});
