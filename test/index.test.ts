import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive, NODE, ROOT, sandbox } from "./support/sandbox.js";

/** Runs a program that has hookrun installed, and returns what it passes to `done`. */
async function consume(box, body) {
  mkdirSync(box.path("node_modules"));
  symlinkSync(ROOT, box.path("node_modules/hookrun"));
  box.write(
    "main.mjs",
    `import { existsSync } from "node:fs";
     import { contextText, exitCodeOf, fire } from "hookrun";
     const done = (value) => console.log(JSON.stringify(value));
     ${body}`,
  );
  const { stdout, ...rest } = await box.exec(NODE, ["main.mjs"]);
  expect(rest).toEqual({ stderr: "", exitCode: 0 });
  return JSON.parse(stdout);
}

test("serves calls for different folders at once, each with its own environment and plugins", async () => {
  const box = sandbox();
  for (const [own, other] of ["ab", "ba"]) {
    box.write(`${own}/.hookrun/plugins/p.mjs`, 'export default (api) => api.on("before_turn", () => process.env.WHO);');
    const command = `touch here; until test -e ../${other}/here; do sleep 0.02; done; echo ${own}`;
    await box.workspace(
      { hookSettings: { defaultTimeout: 30 }, hooks: { before_turn: command }, plugins: { entries: { p: {} } } },
      own,
    );
  }
  const body = `const calls = ["a", "b"].map((cwd) => fire("before_turn", {}, { cwd, env: { ...process.env, WHO: cwd + "!" } }));
    done((await Promise.all(calls)).map(contextText));`;
  expect(await consume(box, body)).toEqual(["a\n\na!", "b\n\nb!"]);
});

test("an abort ends the hooks, and a guard that was cut short has not consented", async () => {
  const box = sandbox();
  const waits = {
    command: "echo $$ > pid.tmp$$; mv pid.tmp$$ pid; sleep 300",
    execution: "parallel",
    timeout: 300,
    critical: true,
  };
  box.global({ hooks: { PreToolUse: Array(12).fill(waits) } });
  const body = `const controller = new AbortController();
    const timer = setInterval(() => existsSync("pid") && (clearInterval(timer), controller.abort()), 20);
    const response = await fire("PreToolUse", { tool_name: "Bash" }, { signal: controller.signal });
    done([response.error.code, response.decision, exitCodeOf(response)]);`;
  expect(await consume(box, body)).toEqual(["aborted", "deny", 2]);
  expect(isAlive(box.read("pid"))).toBe(false);
});

test("bad input is an error in the response, not a rejection", async () => {
  const body = `const calls = [fire("PreToolUs"), fire(), fire("stop", { n: 1n }), fire("stop", []), fire("stop", {}, { config: "absent" })];
    done((await Promise.all(calls)).map(({ error }) => error.code));`;
  expect(await consume(sandbox(), body)).toEqual(["usage", "usage", "payload-invalid", "payload-invalid", "config"]);
});

test("a TypeScript project compiles against the published types alone", async () => {
  const box = sandbox();
  for (const part of ["package.json", "dist/types"])
    cpSync(join(ROOT, part), box.path(`node_modules/hookrun/${part}`), { recursive: true });
  box.write(
    "main.mts",
    `import { fire, type Answer, type Decision, type Plugin } from "hookrun";
     const response = await fire("stop", { session_id: "s", own: 1 }, { signal: AbortSignal.timeout(5) });
     export const decision: Decision = response.decision;
     // @ts-expect-error
     export const wrong: Answer = { decision: "maybe" };
     export const plugin: Plugin<{ limit: number }> = (api) => {
       api.on("stop", async ({ cwd }, { signal }) => (signal.aborted ? undefined : { decision: "deny", reason: cwd }), { critical: true });
       api.on("stop", () => {});
       api.registerContextProvider({ timeoutMs: api.config.limit, provide: async () => ({ inject: "text" }) });
       // @ts-expect-error
       api.on("stop", () => {}, { timeOut: 5 });
     };`,
  );
  const tsc = [
    join(ROOT, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--noEmit",
    "--skipDefaultLibCheck",
    "--module",
    "nodenext",
    "main.mts",
  ];
  expect(await box.exec(NODE, tsc)).toMatchObject({ stdout: "", exitCode: 0 });
});

test("an option of the wrong type is named, and a critical hook denies", async () => {
  const box = sandbox();
  box.global({ hooks: { PreToolUse: { command: "true", critical: true } } });
  const names = ["config", "cwd", "projectDir", "env", "host", "trust", "deadlineMs", "dryRun", "signal"];
  const responses = await consume(
    box,
    `const wrong = { config: { hooks: {} }, cwd: new URL("file:///"), projectDir: 1, env: "A=1", host: ["a"],
       trust: "false", deadlineMs: "2s", dryRun: "no", signal: new AbortController() };
     const options = [...Object.entries(wrong).map(([name, value]) => ({ [name]: value })), "a.yaml", null];
     done(await Promise.all(options.map((each) => fire("PreToolUse", {}, each))));`,
  );
  expect(responses.map(({ decision, error }) => [decision, error?.message])).toEqual([
    ...names.map((name) => ["deny", expect.stringContaining(`"${name}"`)]),
    ["deny", "The options are a string. Give an object."],
    ["none", undefined],
  ]);
});

test("an unknown option is named", async () => {
  const { warnings } = await consume(sandbox(), `done(await fire("stop", {}, { configPath: "c.yaml" }));`);
  expect(warnings).toEqual([{ code: "config", message: expect.stringContaining('"configPath" has no effect') }]);
});

test("a response that was not awaited is refused", async () => {
  const messages = await consume(
    sandbox(),
    `done([exitCodeOf, contextText].map((read) => { try { return read(fire("stop")); } catch (error) { return error.message; } }));`,
  );
  expect(messages).toEqual(Array(2).fill(expect.stringContaining("was given a promise")));
});
