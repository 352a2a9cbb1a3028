import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { fingerprint } from "../../src/base/fingerprint.js";
import { prune } from "../../src/state/prune.js";
import { Store } from "../../src/state/store.js";
import { NODE, ROOT, sandbox, until } from "../support/sandbox.js";

const COUNT = { area: "sessions", version: 1, shape: () => true };

/** Returns a function that starts a real process, whose script has `store`, `COUNT` and `nextNumber` in scope. */
async function workers(box) {
  const input = ["store", "counter"].map((name) => join(ROOT, "src", "state", `${name}.ts`));
  await build({
    input,
    platform: "node",
    output: { dir: box.project, format: "cjs", entryFileNames: "[name].cjs", chunkFileNames: "[name].cjs" },
  });
  const prelude = `const store = new (require("./store.cjs").Store)(${JSON.stringify(box.state)}), COUNT = { ...${JSON.stringify(COUNT)}, shape: () => true };
    const { nextNumber } = require("./counter.cjs");`;
  return (script) => box.start(NODE, ["-e", `${prelude}\n${script}`]);
}

const ADD = `store.update(COUNT, "k", (record) => ({ n: (record?.n ?? 0) + 1 }))`;

test("no update is lost among 16 processes at once", async () => {
  const box = sandbox();
  const start = await workers(box);
  await Promise.all(Array.from({ length: 16 }, () => start(`for (let done = 0; done < 40; ) done += ${ADD};`).ended));
  expect(new Store(box.state).read(COUNT, "k")).toEqual({ n: 640 });
  expect(readdirSync(join(box.state, "sessions"))).toHaveLength(1);
});

test("no two of 16 processes at once get the same number", async () => {
  const box = sandbox();
  const start = await workers(box);
  const script = `console.log(JSON.stringify(Array.from({ length: 2000 }, () => nextNumber(store, "k"))))`;
  const numbers = (await Promise.all(Array.from({ length: 16 }, () => start(script).ended))).flatMap(({ stdout }) =>
    JSON.parse(stdout),
  );
  expect(numbers.sort((a, b) => a - b)).toEqual(Array.from({ length: 32_000 }, (_, index) => index + 1));
});

test("a process killed while it holds the lock changes nothing and blocks nobody", async () => {
  const box = sandbox();
  const start = await workers(box);
  await start(`${ADD}; store.update(COUNT, "k", () => process.kill(process.pid, "SIGKILL"))`).ended;
  await start(ADD).ended;
  expect(new Store(box.state).read(COUNT, "k")).toEqual({ n: 2 });
});

test("processes killed in mid-write leave a whole record", async () => {
  const box = sandbox();
  const start = await workers(box);
  const store = new Store(box.state);
  const script = `for (;;) store.update(COUNT, "k", (record) => ({ n: (record?.n ?? 0) + 1, text: "x".repeat(300000) }))`;
  for (let round = 0; round < 5; round++) {
    const before = store.read(COUNT, "k")?.n ?? 0;
    const writers = [start(script), start(script)];
    await until(() => store.read(COUNT, "k")?.n > before + 2).finally(() =>
      writers.forEach(({ child }) => child.kill("SIGKILL")),
    );
    await Promise.all(writers.map(({ ended }) => ended));
    expect(store.read(COUNT, "k").text).toHaveLength(300_000);
  }
  expect([...store.problems]).toEqual([]);
});

test("an owner whose lock was broken starts again, so its update is not lost", async () => {
  const box = sandbox();
  const start = await workers(box);
  const stall = `require("fs").writeFileSync("holding", ""); while (!require("fs").existsSync("go"));`;
  const slow = start(
    `while (!store.update(COUNT, "k", (record) => { ${stall} return { n: (record?.n ?? 0) + 1 }; }));`,
  );
  await until(() => box.exists("holding"));
  await start(ADD).ended;
  box.write("go", "");
  await slow.ended;
  expect(new Store(box.state).read(COUNT, "k")).toEqual({ n: 2 });
});

test("records are private, and a damaged or newer one reads as absent and is noted", () => {
  const box = sandbox();
  const store = new Store(box.state);
  store.write({ ...COUNT, version: 2 }, "k", {});
  const file = join(box.state, "sessions", `${fingerprint("k")}.json`);
  expect([statSync(file).mode & 0o777, statSync(box.state).mode & 0o777]).toEqual([0o600, 0o700]);
  expect(store.read(COUNT, "k")).toBeUndefined();
  box.write(file, "{garbage");
  expect(store.read(COUNT, "k")).toBeUndefined();
  expect([...store.problems]).toEqual([expect.stringContaining("newer"), expect.stringContaining("damaged")]);
});

test("old sessions are pruned, and trust never is", () => {
  const box = sandbox();
  const [old, fresh, trust] = ["sessions/old.json", "sessions/new.json", "trust/old.json"].map((name) =>
    box.write(join(box.state, name), "{}"),
  );
  for (const file of [old, trust]) utimesSync(file, 0, 0);
  prune(new Store(box.state), Date.now());
  expect([old, fresh, trust].map(box.exists)).toEqual([false, true, true]);
});

test("a recording expires by its own age, though its file is still written to", async () => {
  const box = sandbox();
  box.global({ hookSettings: { record: true } });
  await box.fire("user-prompt-submit", { prompt: "old secret" });
  const file = join(box.state, "recordings", "current.jsonl");
  box.write(file, `${JSON.stringify({ ...JSON.parse(box.read(file)), time: Date.now() - 8 * 86_400_000 })}\n`);
  await box.fire("user-prompt-submit", { prompt: "new" });
  prune(new Store(box.state), Date.now());
  const { stdout } = await box.shell(`cat '${box.state}'/recordings/*`);
  expect(JSON.parse(stdout).call.payload.prompt).toBe("new");
});

test("untrust removes the copy of the config", async () => {
  const box = sandbox();
  await box.workspace({ hooks: { stop: "true" } });
  await box.fire("stop");
  expect(readdirSync(join(box.state, "accepted"))).toHaveLength(1);
  await box.run(["untrust"]);
  expect(readdirSync(join(box.state, "accepted"))).toEqual([]);
});

test("a call starts the pruning, once a day", async () => {
  const box = sandbox();
  await box.fire("stop");
  const old = box.write(join(box.state, "sessions", "old.json"), "{}");
  for (const file of [old, join(box.state, "pruned")]) utimesSync(file, 0, 0);
  await box.fire("stop");
  expect(await until(() => !box.exists(old))).toBe(true);
});
