import { describe, expect, test } from "vitest";
import { lacks } from "../../support/programs.js";
import { sandbox } from "../../support/sandbox.js";

const CONFIG = ".hookrun/config.json";
const guard = { id: "no-rm", if: "Bash(rm *)", answer: { decision: "deny" } };
const guarded = (...more) => ({ hooks: { PreToolUse: [guard, ...more] } });
const after =
  (change, config = guarded()) =>
  async (box) => {
    box.write("guard.sh", "#!/bin/sh\n");
    await box.workspace(config);
    await change(box);
  };
const asIs = () => {};
const ON_TERMINAL = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

async function onTerminal(box, answer, ...flags) {
  const { child, ended } = box.start("python3", ["-c", ON_TERMINAL, "hookrun", "exec", ...flags, "touch", "ran"]);
  child.stdin.write(`${answer}\n`);
  return ended;
}

describe.each([
  ["was never trusted", (box) => box.write(CONFIG, guarded())],
  ["is untrusted and broken", (box) => box.write(CONFIG, "{")],
  ["has gained a guard", after((box) => box.write(CONFIG, guarded("./guard.sh")))],
  ["has a changed script", after((box) => box.write("guard.sh", "#!/bin/sh\ntrue\n"), guarded("./guard.sh"))],
  ["has lost its config", after((box) => box.shell(`rm ${CONFIG}`))],
])("in a workspace that %s", (_, prepare) => {
  test("--required refuses, and without it a script is warned", async () => {
    const box = sandbox();
    await prepare(box);
    const refused = await box.run(["exec", "--required", "touch", "ran"]);
    expect([refused.exitCode, refused.stderr, box.exists("ran")]).toEqual([
      1,
      expect.stringContaining("not trusted"),
      false,
    ]);
    const warned = await box.run(["exec", "touch", "ran"]);
    expect([warned.exitCode, warned.stderr, box.exists("ran")]).toEqual([
      0,
      expect.stringMatching(/hookrun (un)?trust/),
      true,
    ]);
  });

  test.skipIf(lacks("python3"))("a terminal is asked", async () => {
    const box = sandbox();
    await prepare(box);
    expect([(await onTerminal(box, "n")).exitCode, box.exists("ran")]).toEqual([3, false]);
    expect([(await onTerminal(box, "y", "--required")).exitCode, box.exists("ran")]).toEqual([1, false]);
    expect([(await onTerminal(box, "y")).exitCode, box.exists("ran")]).toEqual([0, true]);
  });
});

test.skipIf(lacks("python3")).each([
  ["is untrusted", (box) => box.write(CONFIG, { hooks: { Stop: "true" } })],
  ["has changed", after((box) => box.write(CONFIG, { hooks: { ...guarded().hooks, Stop: "true" } }))],
])("nobody is asked where only another hook %s", async (_, prepare) => {
  const box = sandbox();
  await prepare(box);
  expect([(await onTerminal(box, "n")).exitCode, box.exists("ran")]).toEqual([0, true]);
});

test.each([
  ["HOOKRUN_DISABLE is set", after((box) => (box.env.HOOKRUN_DISABLE = "1"))],
  ["hookrun enable no-rm", after((box) => box.run(["disable", "no-rm", "--yes"]))],
  ["enabled: false", after(asIs, { ...guarded(), hookSettings: { enabled: false } })],
  ["last accepted version", after((box) => box.write(CONFIG, "{"))],
  ["crashes", after(asIs, guarded({ id: "crashes", command: "exit 1" }))],
  ["condition", after((box) => box.global({ hooks: { PreToolUse: { command: "exit 2", condition: "((" } } }))],
])("a guard that is not in force is told of, and --required refuses: %s", async (told, prepare) => {
  const box = sandbox();
  await prepare(box);
  expect([(await box.run(["exec", "--required", "touch", "ran"])).exitCode, box.exists("ran")]).toEqual([1, false]);
  expect(await box.run(["exec", "true"])).toMatchObject({ exitCode: 0, stderr: expect.stringContaining(told) });
});

test("--required needs a guard, and is content with one that is in force", async () => {
  const box = sandbox();
  const required = (...args) => box.run(["exec", "--required", ...args]);
  expect(await required("true")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("no guard") });
  box.write(CONFIG, guarded({ id: "edits", matcher: "Edit", command: "exit 2" }));
  expect(await required("--trust", "true")).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await required("--config", CONFIG, "true")).toMatchObject({ exitCode: 0, stderr: "" });
  await box.shell("hookrun trust --yes; hookrun disable edits --yes");
  expect(await required("true")).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await required("rm", "nothing")).toMatchObject({ exitCode: 2 });
});
