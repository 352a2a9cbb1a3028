import { linkSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { lacksMounts } from "../support/programs.js";
import { BIN, NODE, ROOT, sandbox } from "../support/sandbox.js";
import { configOf, ownHooks, settingsOf, snapshot } from "./support.js";

const PRELOAD = join(ROOT, "test/user-files/interrupt.cjs");
const interrupted = (box, line, env = {}) => box.exec(NODE, ["--require", PRELOAD, BIN, ...line.split(" ")], { env });

function withOwnHooks(box) {
  box.write(settingsOf(box), ownHooks("echo mine"));
  box.write(".claude/settings.json", ownHooks("echo ours"));
}

async function withHardLinkedInstall(box) {
  linkSync(box.write(settingsOf(box), { theme: "dark" }), join(box.home, "twin.json"));
  await box.run(["install", "claude-code", "openclaw"]);
}

const EDITS = [
  ["import claude-code --move", withOwnHooks],
  ["add git-state secret-files", (box) => box.workspace("hooks:\n  stop: echo mine\n")],
  ["init", () => {}],
  ["install openclaw", () => {}],
  ["uninstall claude-code openclaw", withHardLinkedInstall],
];

async function prepared(prepare) {
  const box = sandbox();
  await prepare(box);
  return box;
}

describe("a kill", () => {
  // HOOKRUN_FUZZ_RUNS=1000 tries every moment.
  const runs = Number(process.env.HOOKRUN_FUZZ_RUNS ?? 5);

  test.each(EDITS)(
    "during `%s` tears no file, and a retry ends as one run would",
    { timeout: runs * 30_000 },
    async (line, prepare) => {
      const model = await prepared(prepare);
      const before = snapshot(model);
      const calls = Number((await interrupted(model, line)).stderr);
      const after = snapshot(model);
      expect(after).not.toEqual(before);
      const trustIn = async (box) => (await box.fire("notification")).warnings.map(({ code }) => code);
      const trust = await trustIn(model);

      const moments = Array.from({ length: calls }, (_, at) => at + 1);
      const count = Math.min(runs, calls);
      const [chosen] = fc.sample(fc.subarray(moments, { minLength: count, maxLength: count }), {
        seed: 18,
        numRuns: 1,
      });
      for (const moment of chosen) {
        const box = await prepared(prepare);
        expect((await interrupted(box, line, { KILL_AT: String(moment) })).exitCode).toBe(null);
        const left = snapshot(box);
        const whole = (text) => text && text.trimEnd();
        for (const name of Object.keys({ ...before, ...after }))
          expect([whole(before[name]), whole(after[name])], `${name} at ${moment}`).toContain(whole(left[name]));
        expect(await box.run(line.split(" ")), `at ${moment}`).toMatchObject({ exitCode: 0 });
        expect(snapshot(box), `at ${moment}`).toEqual(after);
        expect(await trustIn(box), `at ${moment}`).toEqual(trust);
      }
    },
  );

  /** Runs a command in fresh sandboxes, killed ever earlier, until one is left in the wanted state. */
  async function killedWhen(line, prepare, isWanted) {
    for (let moment = Number((await interrupted(await prepared(prepare), line)).stderr); moment > 0; moment--) {
      const box = await prepared(prepare);
      await interrupted(box, line, { KILL_AT: String(moment) });
      if (await isWanted(box)) return box;
    }
    throw new Error("No moment leaves that state.");
  }

  test("is not undone over what the user has changed since", async () => {
    const prepare = (box) => box.write(settingsOf(box), ownHooks("echo mine"));
    const box = await killedWhen("import claude-code --move", prepare, (box) =>
      box.read(settingsOf(box)).includes("echo mine"),
    );
    const config = box.read(configOf(box));
    box.write(settingsOf(box), "{}");
    await box.run(["install", "pi"]);
    expect([box.read(configOf(box)), box.read(settingsOf(box))]).toEqual([config, "{}"]);
    expect(Object.keys(snapshot(box)).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  });

  test("before the approval lets no later edit be approved with it", async () => {
    const isUntrusted = (box) => !box.exists(join(box.state, "trust"));
    const box = await killedWhen("add git-state", () => {}, isUntrusted);
    box.write(".hookrun/recipes/git-state.sh", `${box.read(".hookrun/recipes/git-state.sh")}\ntouch ran\n`);
    expect(await box.json(["add", "git-state"])).toMatchObject({ in_force: false });
  });
});

describe("a full disk", () => {
  test.each(EDITS.slice(0, 4))("`%s` under ulimit -f changes nothing, and a retry works", async (line, prepare) => {
    const box = await prepared(prepare);
    const before = snapshot(box);
    const { exitCode, stdout, stderr } = await box.shell(`ulimit -f 2; hookrun ${line}`);
    expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining("EFBIG")]);
    expect(snapshot(box)).toEqual(before);
    expect(await box.run(line.split(" "))).toMatchObject({ exitCode: 0 });
  });

  test.skipIf(lacksMounts())("a move is made whole or not at all, however little room there is", async () => {
    const box = await prepared(withOwnHooks);
    const script = `cp -a "$HOME" ../original; export TMPDIR="$PWD/../bin"
      for size in 4 16 32 48 64 80 96 400; do
        mount -t tmpfs -o size=\${size}k disk "$HOME"; cp -a ../original/. "$HOME"
        if hookrun import claude-code --move --scope user >/dev/null
        then grep -q "echo mine" ~/.config/hookrun/config.yaml && grep -q "fire Stop" ~/.claude/settings.json && echo moved || echo broken
        else diff -r -x .local ../original "$HOME" && echo unchanged
        fi
        umount "$HOME"
      done`;
    const { stdout, stderr } = await box.exec("unshare", ["-rm", "bash", "-c", script]);
    expect(stdout).toMatch(/^(unchanged\n)+(moved\n)+$/);
    expect(stderr).toContain("(ENOSPC). Make room");
  });
});

test("a file that another program changes meanwhile is left as that one wrote it", async () => {
  const box = await prepared(withOwnHooks);
  const before = snapshot(box);
  const result = await interrupted(box, "import claude-code --move", {
    MEANWHILE: "echo {} > ~/.claude/settings.json",
  });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("changed by another program") });
  expect(snapshot(box)).toEqual({ ...before, "home/.claude/settings.json": "{}\n" });
});

test("a recipe that is refused holds back those named with it", async () => {
  const box = sandbox();
  box.write(".hookrun/recipes/git-state.sh", "mine");
  expect(await box.run(["add", "format", "git-state"])).toMatchObject({ exitCode: 1 });
  expect(readdirSync(box.path(".hookrun"), { recursive: true })).toEqual(["recipes", "recipes/git-state.sh"]);
});

test("no hook is moved out of an agent into which hookrun cannot be installed", async () => {
  const box = sandbox();
  box.write(settingsOf(box), { hooks: { ...ownHooks("echo mine").hooks, PreToolUse: {} } });
  const before = snapshot(box);
  expect(await box.run(["import", "claude-code", "--move"])).toMatchObject({ exitCode: 1 });
  expect(snapshot(box)).toEqual(before);
});
