import { describe, expect, test } from "vitest";
import { bash, codes, isAlive, sandbox, statuses, texts, until } from "../../support/sandbox.js";

const FILE = ".hookrun/plugins/p.mjs";
const source = (body) => `
  import fs from "node:fs";
  import { execSync } from "node:child_process";
  fs.appendFileSync("loads", "x");
  export default function (api) { ${body} }`;

async function withModule(body, entry = {}) {
  const box = sandbox();
  box.write(FILE, source(body));
  await box.workspace({ hookSettings: { defaultTimeout: 30 }, plugins: { entries: { p: entry } } });
  return box;
}
const guard = (handler, options = "") => `api.on("PreToolUse", ${handler}, { critical: true, ${options} });`;
const judge = (box, options) => box.fire("PreToolUse", bash("ls"), options);

test("handlers get the payload, their options and the entry's config", async () => {
  const box = await withModule(
    `api.on("before_tool_call", ({ tool_input }) => ({ tool_input: { command: tool_input.command + api.config.flag } }));
     api.on("PreToolUse", async (p) => ({ decision: "ask", reason: p.tool_input.command }), { id: "second", matcher: /^Ba/ });
     api.on("PreToolUse", () => ({ decision: "deny" }), { id: "never", matcher: "Write" });`,
    { config: { flag: " -l" } },
  );
  const response = await judge(box);
  expect(response).toMatchObject({ decision: "ask", reason: "ls -l", warnings: [] });
  expect(statuses(response)).toEqual({ p: "ok", "p/second": "ok", "p/never": "skipped" });
});

test("providers run together, and what resolves in time is injected", async () => {
  const meets = (own, other) => `async () => {
    fs.writeFileSync("${own}", "");
    while (!fs.existsSync("${other}")) await new Promise((resume) => setTimeout(resume, 10));
    return { inject: "${own}" };
  }`;
  const box = await withModule(`
    api.registerContextProvider({ provide: ${meets("a", "b")} });
    api.registerContextProvider({ timeoutMs: 300, provide: () => new Promise(() => {}) });
    api.registerContextProvider({ provide: ${meets("b", "a")} });`);
  const response = await box.fire("before_turn", { prompt: "hi" });
  expect(texts(response)).toEqual(["a", "b"]);
  expect(codes(response)).toEqual(["timeout"]);
});

test("an event that it does not handle does not load it, and an edit is noticed", async () => {
  const box = sandbox();
  box.global({ hookSettings: { defaultTimeout: 30 }, plugins: { entries: { p: { path: box.path("p") } } } });
  box.write("p/index.mjs", source('api.on("Stop", () => {});'));
  await judge(box);
  await judge(box);
  expect(box.read("loads")).toBe("x");
  box.write("p/index.mjs", source('for (const event of ["PreToolUse"]) api.on(event, () => ({ decision: "deny" }));'));
  expect(await judge(box)).toMatchObject({ decision: "deny" });
});

test("a CommonJS module works, and may run in the background", async () => {
  const box = sandbox();
  const handler = `api.on("Stop", () => require("fs").writeFileSync("done", ""), { execution: "non-blocking", timeout: 30 })`;
  box.write(".hookrun/plugins/p.cjs", `module.exports = (api) => ${handler};`);
  await box.workspace({ plugins: { entries: { p: true } } });
  expect(statuses(await box.fire("Stop"))).toEqual({ p: "background" });
  await until(() => box.exists("done"));
});

describe("a handler that misbehaves", () => {
  test.each([
    ['() => { throw new Error("boom"); }', /threw an error\. boom \(.*p\.mjs:5:\d+\)/],
    ["() => process.exit(0)", /exited with code 0 before it answered/],
    ['() => new Promise(() => setTimeout(() => { throw new Error("late"); }))', /late/],
    ["() => true", /not a JSON object/],
    ["() => ({ data: 1n })", /BigInt/],
    ['() => "x".repeat(17 * 2 ** 20)', /16 MiB/],
  ])("%s fails", async (handler, message) => {
    const response = await judge(await withModule(guard(handler)));
    expect(response).toMatchObject({ decision: "deny", warnings: [{ message: expect.stringMatching(message) }] });
  });

  test("what it prints is not its answer, and what it leaves open holds nothing up", async () => {
    const noise = `console.log('{"decision":"deny"}'); fs.writeSync(1, "{"); execSync("echo }", { stdio: "inherit" });`;
    const box = await withModule(guard(`() => { ${noise} setInterval(() => {}, 10); return "text"; }`));
    expect(await judge(box)).toMatchObject({ decision: "none", warnings: [], context: [{ text: "text" }], stderr: "" });
  });

  test.each([
    ["loops", 'fs.writeFileSync("pid", String(process.pid)); for (;;);'],
    ["blocks in a child process", `execSync("trap '' TERM; echo $$ > pid; sleep 300");`],
  ])("one that %s times out and is gone", async (_, body) => {
    const box = await withModule(guard(`() => { ${body} }`, "timeout: 4"));
    expect(await judge(box)).toMatchObject({ decision: "deny", hooks: [{ status: "timeout" }] });
    await until(() => !isAlive(box.read("pid")));
  });

  test("its signal fires at the timeout", async () => {
    const handler = `(_, { signal }) => new Promise(() => signal.onabort = () => fs.writeFileSync("aborted", ""))`;
    const box = await withModule(guard(handler, "timeout: 4"));
    await judge(box);
    expect(box.exists("aborted")).toBe(true);
  });
});

describe("a module that does not load", () => {
  test.each([
    ["its source has a guard", `${guard("() => {}")} syntax error`, {}, "deny"],
    ["its entry asks for a guard", "throw new Error();", { hooks: { PreToolUse: { critical: true } } }, "deny"],
    ["it is advisory", 'api.on("PreToolUse", () => {}); throw new Error();', {}, "none"],
  ])("where %s", async (_, body, entry, decision) => {
    const response = await judge(await withModule(body, entry));
    expect(response.decision).toBe(decision);
    expect(response.warnings[0].message).toMatch(/plugin "p" failed to load/);
  });

  test("keeps the guards of its last version", async () => {
    const box = await withModule(guard("() => {}"));
    expect(await judge(box)).toMatchObject({ decision: "none" });
    box.write(FILE, "");
    await box.run(["trust", "--yes"]);
    expect(await judge(box)).toMatchObject({ decision: "deny" });
  });

  test("one that hangs is not tried again at once", async () => {
    const box = await withModule("for (;;);", { hooks: { Stop: { timeout: 3 } } });
    for (const event of ["Stop", "SessionStart"]) expect(codes(await box.fire(event))).toEqual(["timeout"]);
    expect(box.read("loads")).toBe("x");
  });

  test("one that hangs keeps to the deadline", async () => {
    const box = await withModule(`${guard("() => {}")} for (;;);`, { hooks: { PreToolUse: { timeout: 300 } } });
    expect(await judge(box, { args: ["--deadline", "300ms"] })).toMatchObject({ decision: "deny" });
  });
});

describe("trust", () => {
  test("nothing loads it while it is untrusted, or in trust, validate and a dry run", async () => {
    const box = sandbox();
    box.write(FILE, source(guard("() => {}")));
    box.write(".hookrun/config.json", { plugins: { entries: { p: {} } } });
    expect(codes(await judge(box))).toEqual(["untrusted"]);
    expect((await box.run(["trust", "--yes"])).stdout).toMatch(/before-tool-call +p +module .*p\.mjs \(critical\)/);
    expect(await box.run(["validate"])).toMatchObject({ exitCode: 0 });
    expect(statuses(await judge(box, { args: ["--dry-run"] }))).toEqual({ p: "planned" });
    expect(box.exists("loads")).toBe(false);
  });

  test.each([true, false])("an edit neither runs nor lifts its guard (it has run before: %s)", async (hasRun) => {
    const box = await withModule(guard("() => {}"));
    if (hasRun) expect(await judge(box)).toMatchObject({ decision: "none" });
    box.write(FILE, source('fs.writeFileSync("ran", "");'));
    const response = await judge(box);
    expect(response.decision).toBe("deny");
    expect(codes(response)).toEqual(["unapproved", "script-changed"]);
    expect(box.exists("ran")).toBe(false);
  });

  test("binds what the module imports by a relative path", async () => {
    const box = sandbox();
    box.write(".hookrun/plugins/lib.mjs", "export const judge = () => {};");
    box.write(FILE, `import { judge } from "./lib.mjs"; ${source(guard("judge"))}`);
    await box.workspace({ plugins: { entries: { p: {} } } });
    box.write(".hookrun/plugins/lib.mjs", 'export const judge = () => ({ decision: "allow" });');
    expect(await judge(box)).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining("lib.mjs has changed"),
    });
    expect(box.exists("loads")).toBe(false);
  });
});
