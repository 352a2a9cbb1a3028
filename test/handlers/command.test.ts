import { describe, expect, test } from "vitest";
import { lacks } from "../support/programs.js";
import { bash, BIN, codes, fixture, isAlive, NODE, sandbox, says, statuses, texts, until } from "../support/sandbox.js";

describe("a hook's process", () => {
  test("is finished when it exits, and the child that holds its pipes lives on", async () => {
    const box = sandbox();
    const waitFor = fixture("waits-for.sh");
    // The child lets go of the pipes only once the next hook runs, so a hookrun that waited for them would never end.
    const first = { id: "first", command: `(${waitFor} second-runs; touch child-lived) & echo ready`, timeout: 600 };
    const second = { id: "second", command: `touch second-runs; ${waitFor} child-lived`, timeout: 30 };
    box.global({ hooks: { sessionStart: [first, second] } });
    const response = await box.fire("session-start");
    expect(statuses(response)).toEqual({ first: "ok", second: "ok" });
    expect(texts(response)).toEqual(["ready"]);
  });

  test("loses its whole group on timeout, even if that ignores SIGTERM", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: { command: fixture("ignores-term.sh"), timeout: 1 } } });
    expect(statuses(await box.fire("stop"))).toEqual({ "ignores-term": "timeout" });
    expect(box.read("child.pid")).toMatch(/^[1-9]\d*\n$/);
    await until(() => !isAlive(box.read("child.pid")));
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

  test.for(["bash", "zsh", "fish"])("reads no startup file of %s", async (shell, { skip }) => {
    skip(shell !== "bash" && lacks(shell));
    const box = sandbox();
    for (const file of [".zshenv", ".config/fish/config.fish", "env.sh"])
      box.write(`${box.home}/${file}`, "echo welcome");
    box.global({ hooks: { sessionStart: { command: "echo hello", shell, timeout: 30 } } });
    expect(texts(await box.fire("session-start", {}, { env: { BASH_ENV: `${box.home}/env.sh` } }))).toEqual(["hello"]);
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
