import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AbortTrigger } from "../../src/base/signal.js";
import { WarmPool } from "../../src/handlers/warm-pool.js";
import { codes, isAlive, NODE, ROOT, sandbox, texts, until } from "../support/sandbox.js";
import { stdioServer } from "../support/stdio-server.js";

const FIXTURE = join(ROOT, "fixtures/servers/mcp.mjs");

/** Starts a server. `said` gives the JSON that the one hook has answered with. */
function serving(box) {
  const server = stdioServer(box);
  const fire = async (payload = {}, more = {}) =>
    (await server.ask({ event: "UserPromptSubmit", payload: { prompt: "p", ...payload }, ...more })).response;
  async function said(...request) {
    const response = await fire(...request);
    expect(response.warnings).toEqual([]);
    return JSON.parse(texts(response)[0]);
  }
  return { ...server, box, fire, said };
}

function withModule({ optIn = "export const warm = true;", entry = {}, body = "" } = {}) {
  const box = sandbox();
  box.write(
    "plugin/index.mjs",
    `import * as fs from "node:fs";
    import { execSync } from "node:child_process";
    ${optIn}
    const atLoad = process.env.HOOKRUN_SESSION_ID;
    export default (api) => {
      api.on("other", () => JSON.stringify({ decision: "deny", reason: "nested" }));
      api.on("UserPromptSubmit", async ({ waitMs = 0, note, does }) => {
        if (note) fs.appendFileSync("calls", note + "\\n");
        await new Promise((resume) => setTimeout(resume, waitMs));
        let extra;
        ${body}
        const { HOOKRUN_SESSION_ID: session, FLAVOUR: flavour } = process.env;
        return JSON.stringify({ pid: process.pid, session, flavour, atLoad, extra });
      }, { output: "context", timeout: 30 });
    };`,
  );
  const configure = (config = {}) =>
    box.global({ plugins: { entries: { p: { path: box.path("plugin"), config, ...entry } } } });
  configure();
  return { ...serving(box), script: "plugin/index.mjs", redefine: () => configure({ a: 1 }) };
}

function withMcp({ tool = "whoami", env = {} } = {}) {
  const box = sandbox();
  box.write("server.sh", `exec '${NODE}' '${FIXTURE}'\n`);
  const mcp = { server: "s", tool, arguments: { waitMs: "{{waitMs}}", blockMs: "{{blockMs}}", note: "{{note}}" } };
  const hook = { mcp, output: "context", timeout: 30 };
  const configure = (more = {}) =>
    box.global({
      mcpServers: { s: { command: "sh", args: [box.path("server.sh")], env: { ...env, ...more } } },
      hooks: { UserPromptSubmit: hook, SessionStart: hook, probe: { mcp } },
    });
  configure();
  return { ...serving(box), script: "server.sh", redefine: () => configure({ A: "1" }) };
}

const hasBegun = (box, note) => until(() => box.exists("calls") && box.read("calls").includes(note));

describe.each([
  ["a module", withModule],
  ["an MCP server", withMcp],
])("%s", (_, start) => {
  test("stays through a call's own variables, and is ended with the server", async () => {
    const { said, child, exited } = start();
    const { pid } = await said({ session_id: "a" }, { env: { SHLVL: "1" } });
    expect(await said({ session_id: "b", host: "pi" }, { env: { SHLVL: "2", _: "x", OLDPWD: "/" } })).toMatchObject({
      pid,
    });
    child.stdin.end();
    await exited;
    expect(isAlive(pid)).toBe(false);
  });

  test("is kept for each environment and folder", async () => {
    const { said, box } = start();
    box.write("../other/file", "");
    const round = async () => [
      await said(),
      await said({}, { env: { FLAVOUR: "mint" } }),
      await said({}, { cwd: box.path("../other") }),
    ];
    const first = await round();
    expect(first.map(({ flavour }) => flavour)).toEqual([undefined, "mint", undefined]);
    expect(new Set(first.map(({ pid }) => pid)).size).toBe(3);
    expect((await round()).map(({ pid }) => pid)).toEqual(first.map(({ pid }) => pid));
  });

  test("is replaced when its script or definition changes", async () => {
    const { said, box, script, redefine } = start();
    const pids = [(await said()).pid];
    box.write(script, `${box.read(script)}\n`);
    pids.push((await said()).pid);
    redefine();
    pids.push((await said()).pid);
    expect(new Set(pids).size).toBe(3);
    await until(() => pids.filter(isAlive).length === 1);
  });

  test("that is killed just before a call does not fail it", async () => {
    const { said, box } = start();
    for (const note of "abcd") process.kill((await said({ note })).pid, "SIGKILL");
    expect(box.read("calls")).toBe("a\nb\nc\nd\n");
  });

  test("that dies before it has read a call does not fail it, and one that dies in a call does", async () => {
    const { said, fire, box } = start();
    const stopped = await said();
    process.kill(stopped.pid, "SIGSTOP");
    const next = said({ note: "unread" });
    setTimeout(() => process.kill(stopped.pid, "SIGKILL"), 300);
    const { pid } = await next;
    const last = fire({ note: "begun", waitMs: 20_000 });
    await hasBegun(box, "begun");
    process.kill(pid, "SIGKILL");
    expect((await last).warnings[0].message).toContain("was killed by SIGKILL");
    expect(box.read("calls")).toBe("unread\nbegun\n");
  });

  test("is replaced after a cancellation, which fails no other call", async () => {
    const { said, fire, send, box } = start();
    const { pid } = await said();
    const cancelled = fire({ note: "first", waitMs: 20_000 }, { id: "slow" });
    await hasBegun(box, "first");
    const other = said({ note: "second", waitMs: 1000 });
    await hasBegun(box, "second");
    send({ id: "slow", cancel: true });
    await Promise.all([cancelled, other]);
    await until(() => !isAlive(pid));
    expect((await said()).pid).not.toBe(pid);
  });

  test.runIf(process.platform === "linux")("leaves no descriptor behind", async () => {
    const { said, child } = start();
    const countAfter = async (calls) => {
      for (let call = 0; call < calls; call++) await said();
      return readdirSync(`/proc/${child.pid}/fd`).length;
    };
    // A further worker thread has a few of its own.
    expect(-(await countAfter(20)) + (await countAfter(150))).toBeLessThan(20);
  });
});

describe("a module", () => {
  test.each([
    ["", {}, false],
    ["", { warm: true }, true],
    ["export const warm = true;", { warm: false }, false],
  ])("with %j and the entry %j is warm: %s", async (optIn, entry, isWarm) => {
    const { said } = withModule({ optIn, entry });
    expect((await said()).pid === (await said()).pid).toBe(isWarm);
  });

  test("sees its own call's variables, even among calls at the same time", async () => {
    const { said } = withModule();
    const sessions = [..."abcdefgh"];
    const answers = await Promise.all(sessions.map((session_id) => said({ session_id, waitMs: 20 })));
    expect(answers.map(({ session, atLoad }) => [session, atLoad])).toEqual(sessions.map((each) => [each, undefined]));
  });

  test("has neither the stderr nor the errors of an earlier call", async () => {
    const body = `
      if (does === "linger") {
        execSync("echo early >&2", { stdio: "inherit" });
        const timer = setInterval(() => {
          if (!globalThis.isNext) return;
          clearInterval(timer);
          console.log("late");
          throw new Error("late");
        }, 5);
      } else {
        globalThis.isNext = true;
        await new Promise((resume) => setTimeout(resume, 100));
        console.log("own");
        process.exit(3);
      }`;
    const { said, fire } = withModule({ body });
    await said({ does: "linger" });
    const [{ message }] = (await fire()).warnings;
    expect(message).toMatch(/exited with code 3.*own/s);
    expect(message).not.toMatch(/early|late/);
  });

  test("outlasts an error and its own writes, but not a loop or an edit of its plugin's files", async () => {
    const body = `
      fs.appendFileSync(process.env.HOOKRUN_PLUGIN_ROOT + "/log.txt", ".");
      if (does === "throw") throw new Error("boom");
      while (does === "loop");`;
    const { said, fire, box } = withModule({ body });
    const { pid } = await said();
    expect(codes(await fire({ does: "throw" }))).toEqual(["crash"]);
    expect(await said()).toMatchObject({ pid });
    box.write("plugin/words.txt", "new");
    const second = await said();
    expect(second.pid).not.toBe(pid);
    expect(codes(await fire({ does: "loop" }, { deadline: 2 }))).toEqual(["timeout"]);
    await until(() => !isAlive(second.pid));
    await said();
  });

  test("may call hookrun, and takes a large payload", async () => {
    const body = `extra = ["UserPromptSubmit", "other"].map((event) =>
      JSON.parse(execSync("hookrun fire " + event + " || true", { input: '{"prompt":"p"}' })).decision);`;
    const { said } = withModule({ body });
    expect((await said({ prompt: "é\u2028".repeat(300_000) })).extra).toEqual(["none", "deny"]);
  });
});

describe("an MCP server", () => {
  test("is shared by calls at the same time and by hooks, and has no call's variables", async () => {
    const { said } = withMcp();
    const events = ["UserPromptSubmit", "SessionStart", "UserPromptSubmit", "SessionStart"];
    const answers = await Promise.all(events.map((event, at) => said({ session_id: `s${at}`, waitMs: 50 }, { event })));
    expect(answers).toEqual(events.map(() => ({ pid: answers[0].pid })));
  });

  test("gets a call's variable that its definition names", async () => {
    const { said } = withMcp({ env: { FLAVOUR: "${HOOKRUN_SESSION_ID}" } });
    for (const session_id of "ab") expect(await said({ session_id })).toMatchObject({ flavour: session_id });
  });

  test.runIf(process.platform === "linux")(
    "that blocks in one call hands those that it has not read to the next",
    async () => {
      const { said, fire, box } = withMcp();
      await said();
      const blocked = fire({ note: "first", blockMs: 60_000 }, { deadline: 2 });
      await hasBegun(box, "first");
      await said({ note: "second" });
      expect(codes(await blocked)).toEqual(["timeout"]);
      expect(box.read("calls")).toBe("first\nsecond\n");
    },
  );

  test("may call hookrun, which does not call it back", async () => {
    expect(await withMcp({ tool: "fire" }).said()).toMatchObject({ warnings: [], context: [] });
  });
});

test("the pool keeps the 16 last used, and ends idle ones", async () => {
  const pool = new WarmPool(300);
  const ended = [];
  for (let key = 0; key < 20; key++) {
    const wanted = { kind: "process", key: String(key), version: "", isShared: true };
    const make = () => ({ isUsable: true, end: async () => void ended.push(key) });
    (await pool.take(wanted, { signal: new AbortTrigger(), timeLeftMs: () => 1000 }, make)).release();
  }
  expect([pool.size, ended]).toEqual([16, [0, 1, 2, 3]]);
  await until(() => ended.length === 20);
  expect(pool.size).toBe(0);
});
