import { spawn } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { HOLD_PIPES, newPipesIn } from "../../src/handlers/process/pipes.js";
import { fireHere } from "../support/engine.js";
import { NODE, sandbox, statuses, texts, until } from "../support/sandbox.js";

const FORMS = {
  shell: (script) => ({ command: script }),
  args: (script) => ({ command: "sh", args: ["-c", script] }),
};

describe.each(Object.entries(FORMS))("a hook in the %s form", (_, hookOf) => {
  test.each([10, 3_000_000])("reads a prompt of %i characters from /dev/stdin, blocking or not", async (length) => {
    const box = sandbox();
    const hooks = ["sequential", "non-blocking"].map((execution) => ({
      ...hookOf(
        `[ -p /dev/stdin ] && cat /dev/stdin | tee /dev/stderr >${execution}; echo >/dev/stdout && touch ${execution}.done`,
      ),
      execution,
      timeout: 40,
    }));
    box.global({ hooks: { UserPromptSubmit: hooks } });
    await box.fire("UserPromptSubmit", { prompt: "é".repeat(length) });
    await until(() => box.exists("non-blocking.done"));
    for (const { execution } of hooks) expect(JSON.parse(box.read(execution)).prompt).toHaveLength(length);
  });

  test("loses none of several writes by path", async () => {
    const box = sandbox();
    const hooks = [
      hookOf("echo a >/dev/stdout; echo b >/dev/fd/1; sleep 0.1; echo c >>/dev/stdout; echo d"),
      hookOf("echo e >/dev/stderr; echo f >>/dev/stderr; echo g | tee /dev/stderr >/dev/null; exit 2"),
    ];
    box.global({ hooks: { UserPromptSubmit: hooks.map((hook) => ({ ...hook, timeout: 40 })) } });
    const response = await box.fire("UserPromptSubmit");
    expect(response).toMatchObject({ reason: "e\nf\ng", warnings: [] });
    box.global({ hooks: { UserPromptSubmit: { ...hooks[0], timeout: 40 } } });
    expect(texts(await box.fire("UserPromptSubmit"))).toEqual(["a\nb\nc\nd"]);
  });

  test("finds /dev/stdin empty once it has read it", async () => {
    const box = sandbox();
    box.global({ hooks: { SessionStart: { ...hookOf("cat >/dev/null; cat /dev/stdin; echo end"), timeout: 40 } } });
    expect(texts(await box.fire("SessionStart"))).toEqual(["end"]);
  });
});

test("a Node script reads and writes megabytes by path and by descriptor", async () => {
  const box = sandbox();
  const script = `const fs = require("fs");
    const { prompt } = JSON.parse(fs.readFileSync(process.argv[1] ?? 0));
    fs.writeFileSync(process.argv[2] ?? 1, JSON.stringify({ data: prompt }));`;
  const hook = (id, ...paths) => ({ id, command: NODE, args: ["-e", script, ...paths], timeout: 40 });
  box.global({ hooks: { UserPromptSubmit: [hook("path", "/dev/stdin", "/dev/stdout"), hook("descriptor")] } });
  const { data } = await box.fire("UserPromptSubmit", { prompt: "x".repeat(2_000_000) });
  expect([data.path.length, data.descriptor.length]).toEqual([2_000_000, 2_000_000]);
});

describe.runIf(process.platform === "linux")("on Linux", () => {
  test("calls at once get their own pipes, and leave no descriptor open", async () => {
    const box = sandbox();
    const hooks = [
      { id: "echo", command: "grep -o 'call-[0-9]*' /dev/stdin >/dev/stdout", timeout: 40 },
      { id: "absent", command: "no-such-program", args: [] },
      { id: "refused", command: "true", args: ["\0"] },
      { id: "hangs", command: "sleep 60", timeoutMs: 50 },
    ];
    box.global({ hooks: { UserPromptSubmit: hooks.map((hook) => ({ ...hook, execution: "parallel" })) } });
    const prompts = Array.from({ length: 20 }, (_, index) => `call-${index}`);
    const open = () => readdirSync("/proc/self/fd").length;
    const before = open();
    const responses = await Promise.all(prompts.map((prompt) => fireHere(box, "UserPromptSubmit", { prompt })));
    expect(responses.flatMap(texts)).toEqual(prompts);
    expect(statuses(responses[0])).toEqual({ echo: "ok", absent: "failed", refused: "failed", hangs: "timeout" });
    // Three sets of pipes are kept for the next hooks, and Node opens a few descriptors of its own on first use.
    await until(() => open() <= before + 12);
  });

  test.each([
    ["sh", {}],
    ["bash --posix", {}],
    ["bash --posix", { BASH_COMPAT: "50" }],
  ])("%s with %j makes new pipes, and offers none that it has inherited", async (shell, env) => {
    const box = sandbox();
    const script = `exec 9< <(:) 12< <(:); exec ${shell} -c "$0" name 30`;
    const child = spawn("bash", ["--norc", "-c", script, HOLD_PIPES], { env: { ...box.env, ...env } });
    const paths = newPipesIn(String(await new Promise((printed) => child.stdout.once("data", printed))));
    const stats = paths.map((path) => statSync(path));
    child.stdout.destroy();
    expect(paths.filter((path) => path.endsWith("/12"))).toEqual([]);
    expect(stats.map((each) => each.isFIFO())).toEqual(Array(30).fill(true));
    expect(new Set(stats.map(({ ino }) => ino)).size).toBe(30);
  });
});
