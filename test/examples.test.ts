import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lacks } from "./support/programs.js";
import { BIN, NODE, ROOT, sandbox, texts } from "./support/sandbox.js";

async function example(name) {
  const box = sandbox();
  cpSync(join(ROOT, "examples", name), box.project, { recursive: true });
  box.env.PATH += `:${join(ROOT, "node_modules", ".bin")}`;
  expect((await box.run(["validate"])).stdout).toMatch(/^No problems/);
  await box.run(["trust", "--yes"]);
  return box;
}

test("the memory plugin brings a note back in a later session", async () => {
  const box = await example("memory-plugin");
  const say = (session_id, prompt) => box.fire("before_turn", { session_id, prompt });
  expect(await say("1", "Remember that staging runs Postgres 16")).toMatchObject({
    messages: ["Noted."],
    warnings: [],
  });
  expect(texts(await say("2", "Is staging up?"))).toEqual(["Notes from earlier sessions:\n- staging runs Postgres 16"]);
  expect(texts(await say("2", "Fix the build"))).toEqual([]);
});

test("the knowledge base gives its conventions, and what a prompt names", async () => {
  const box = await example("knowledge-base");
  expect(texts(await box.fire("session-start"))[0]).toContain("whole cents");
  const [found] = texts(await box.fire("before_turn", { prompt: "billing" }));
  expect(JSON.parse(found).entities).toMatchObject([{ name: "billing" }]);
});

test.skipIf(lacks("python3"))("the Python agent applies denials, rewrites, overrides and context", async () => {
  const box = await example("python-agent");
  box.write(join(box.bin, "hookrun"), `#!/bin/sh\necho "$@" >> started\nexec '${NODE}' '${BIN}' "$@"\n`);
  const { stdout, stderr } = await box.exec("python3", ["agent.py", "date; rm agent.py; echo sk-123; false"]);
  expect(stderr).toBe("");
  expect(stdout.trim().split(" | ")).toEqual([
    "UTC",
    "Refused: Deleting files is not allowed.",
    "[withheld: it held a key]",
    "The command failed. Read its error before you try again.",
  ]);
  const calls = box
    .read("calls.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(calls.map(({ model }) => model)).toEqual(["small", "large", "large", "large", "large"]);
  expect(calls[0].system_prompt).toBe("You are a careful assistant.\n\nAnswer in one line.");
  expect(box.read("started")).toBe("serve --stdio\n");
});

test.skipIf(lacks("python3")).each(["KILL", "TERM"])(
  "the Python agent runs no tool if SIG%s ends its server",
  async (signal) => {
    const box = await example("python-agent");
    box.global({ hooks: { before_tool_call: `kill -${signal} $(cat server); sleep 30` } });
    box.write(join(box.bin, "hookrun"), `#!/bin/sh\necho $$ > server\nexec '${NODE}' '${BIN}' "$@"\n`);
    const { stderr, exitCode } = await box.exec("python3", ["agent.py", "touch ran"]);
    expect(stderr).toContain("hookrun could not run the hooks of before_tool_call");
    expect([exitCode, box.exists("ran")]).toEqual([1, false]);
  },
);
