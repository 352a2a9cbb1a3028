import { chmodSync, cpSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash, codes, NODE, ROOT, sandbox } from "../../support/sandbox.js";

const HOOKS = { hooks: { PreToolUse: { answer: { decision: "deny", reason: "guarded" } } } };
const GUARD = JSON.stringify(HOOKS);
const isRoot = process.getuid?.() === 0;
/** No account has this id. */
const STRANGER = 54321;

/** A sandbox whose commands do not run as root, to whom no folder is closed. */
function unprivileged() {
  const box = sandbox();
  if (!isRoot) return box;
  for (const name of ["bin", "dist", "package.json"])
    cpSync(join(ROOT, name), join(box.base, "package", name), { recursive: true });
  box.run = async (args, options) => {
    await box.exec("chown", ["-hR", String(STRANGER), box.base]);
    const bin = join(box.base, "package/bin/hookrun.cjs");
    return box.exec(NODE, [bin, ...args], { ...options, uid: STRANGER, gid: STRANGER });
  };
  return box;
}

const git = (box, line) => box.shell(`git -c user.name=a -c user.email=a@example.com ${line}`);

/** Each sets up a guard, and gives its file and what a call needs to meet it. */
const PLACES = {
  global: (box) => ({ file: box.global(GUARD) }),
  "--config": (box) => ({ file: box.write("ci/hooks.yaml", GUARD), args: ["--config", "ci/hooks.yaml"] }),
  async workspace(box) {
    await box.workspace(GUARD);
    return { file: box.path(".hookrun/config.yaml") };
  },
  async "workspace that is reached from outside"(box) {
    await box.workspace(GUARD, "../other");
    const payload = { tool_name: "Write", tool_input: { file_path: box.path("../other/a.txt"), content: "" } };
    return { file: box.path("../other/.hookrun/config.yaml"), payload };
  },
  async plugin(box) {
    box.write(".hookrun/plugins/p/hookrun.yaml", GUARD);
    await box.workspace("plugins: { entries: { p: true } }");
    return { file: box.path(".hookrun/plugins/p/hookrun.yaml") };
  },
  "Claude Code plugin"(box) {
    box.write("../p/.claude-plugin/plugin.json", { name: "p" });
    box.global({ plugins: { entries: { p: { path: box.path("../p") } } } });
    return { file: box.write("../p/hooks/hooks.json", GUARD) };
  },
};

function dangle(path) {
  renameSync(path, `${path}.moved`);
  symlinkSync("nowhere", path);
}

function close(path) {
  chmodSync(path, 0);
  onTestFinished(() => chmodSync(path, 0o755));
}

const FAULTS = [
  ["is empty", (file) => writeFileSync(file, ""), "is empty"],
  ["holds white space", (file) => writeFileSync(file, "\ufeff \r\n"), "is empty"],
  ["is a dangling link", dangle, "is a link to nowhere"],
  ["lies behind a dangling link", (file) => dangle(dirname(file)), "is a link to nowhere"],
  ["lies in a closed folder", (file) => close(dirname(file)), "is closed"],
];

function expectHeld(response, cause) {
  expect(response).toMatchObject({ decision: "deny", reason: "guarded" });
  expect(response.warnings).toHaveLength(1);
  expect(response.warnings[0].message).toMatch(new RegExp(`${cause}.*last accepted version stays in force`));
}

describe.each(Object.keys(PLACES))("the config of a %s", (place) => {
  test.each(FAULTS)("stays in force when it %s", async (name, spoil, cause) => {
    const box = name.includes("closed") ? unprivileged() : sandbox();
    const { file, args, payload = bash("ls") } = await PLACES[place](box);
    expect(await box.fire("PreToolUse", payload, { args })).toMatchObject({ decision: "deny", warnings: [] });
    spoil(file);
    expectHeld(await box.fire("PreToolUse", payload, { args }), cause);
    if (["global", "workspace", "plugin"].includes(place) && name !== "holds white space")
      expect((await box.run(["doctor", "--json"])).stdout).toContain(cause);
  });
});

test.each([
  ["deleted", (file) => rmSync(file)],
  ["deleted with its folder", (file) => rmSync(dirname(file), { recursive: true })],
  ["commented out", (file) => writeFileSync(file, `/* ${GUARD} */\n// none\n`)],
])("a global config that is %s loses its hooks at once, and an empty file does not bring them back", async (_, end) => {
  const box = sandbox();
  const file = box.global(HOOKS);
  await box.fire("PreToolUse", bash("ls"));
  end(file);
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({ hooks: [], warnings: [], exitCode: 0 });
  box.write(file, "");
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({ hooks: [], warnings: [], exitCode: 0 });
});

test("a package.json loses its hooks only if it is whole and lacks the key", async () => {
  const box = sandbox();
  box.write("package.json", { hookrun: HOOKS });
  await box.run(["trust", "--yes"]);
  const latin1 = Buffer.from(JSON.stringify({ author: "Zoë", hookrun: HOOKS }), "latin1");
  for (const [content, cause] of [
    ["", "is empty"],
    [latin1, "is not UTF-8"],
    ['{ "name": "a", "hoo', "does not parse"],
  ]) {
    box.write("package.json", content);
    expectHeld(await box.fire("PreToolUse", bash("ls")), cause);
  }
  box.write("package.json", { name: "a" });
  const response = await box.fire("PreToolUse", bash("ls"));
  expect([response.hooks, codes(response)]).toEqual([[], ["vanished"]]);
});

test("a worktree keeps its own config, and the one that it borrows", async () => {
  const box = sandbox();
  await git(box, "init -q");
  await git(box, "commit -q --allow-empty -m a");
  await git(box, "worktree add -q ../tree");
  await box.workspace(GUARD);
  dangle(box.path(".hookrun"));
  expectHeld(await box.fire("PreToolUse", bash("ls"), { cwd: "../tree" }), "is a link");
  box.write("../tree/.hookrun/config.yaml", "");
  expectHeld(await box.fire("PreToolUse", bash("ls"), { cwd: "../tree" }), "is empty");
});

test("a workspace below a closed folder keeps its config", async () => {
  const box = unprivileged();
  await box.workspace(GUARD, "a/b");
  close(box.path("a"));
  expectHeld(await box.fire("PreToolUse", { ...bash("ls"), cwd: box.path("a/b") }), "is closed");
});

test("a home folder that is away keeps its config", async () => {
  const box = sandbox();
  const env = { XDG_STATE_HOME: join(box.base, "state") };
  box.global(GUARD);
  await box.fire("PreToolUse", bash("ls"), { env });
  renameSync(box.home, `${box.home}.away`);
  expectHeld(await box.fire("PreToolUse", bash("ls"), { env }), "home folder");
});

// Only root can start a process under an id that has no account.
if (isRoot)
  test("a user without a home folder is guarded", async () => {
    const box = unprivileged();
    box.global("hooks:\n  PreToolUse: { answer: { decision: deny, reason: guarded } }");
    const homeless = { HOME: undefined, XDG_STATE_HOME: join(box.base, "state") };
    const named = { ...homeless, XDG_CONFIG_HOME: join(box.home, ".config") };
    for (const env of [{ ...named, XDG_STATE_HOME: undefined }, named])
      expect(await box.fire("PreToolUse", bash("ls"), { env })).toMatchObject({ decision: "deny", reason: "guarded" });
    expect(await box.run(["validate"], { env: named })).toMatchObject({ exitCode: 0 });
    expectHeld(await box.fire("PreToolUse", bash("ls"), { env: homeless }), "no home folder");
    expect((await box.run(["doctor"], { env: homeless })).stdout).toContain("no home folder");
  });
