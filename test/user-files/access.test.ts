import {
  chmodSync,
  chownSync,
  cpSync,
  linkSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksMounts, lacksRoot } from "../support/programs.js";
import { NODE, ROOT, sandbox } from "../support/sandbox.js";
import { configOf, ownHooks, pathsIn, settingsOf, snapshot } from "./support.js";

const USER = 54321;
const modeOf = (file) => statSync(file).mode & 0o7777;
const ownerOf = (path) => `${lstatSync(path).uid}:${lstatSync(path).gid}`;

describe.each([
  ["add -g git-state", configOf, "hooks: {}\n"],
  ["install claude-code", settingsOf, "{}\n"],
  ["import claude-code --move", settingsOf, ownHooks("echo mine")],
])("%s", (line, fileOf, content) => {
  test.each(["mode", "hard link"])("keeps the %s", async (kept) => {
    const box = sandbox();
    const file = box.write(fileOf(box), content);
    const [before, twin] = [box.read(file), box.path("twin")];
    chmodSync(file, 0o664);
    (kept === "mode" ? symlinkSync : linkSync)(file, twin);
    await box.shell(`umask 077; hookrun ${line}`);
    expect(box.read(file)).not.toBe(before);
    expect([modeOf(file), box.read(twin)]).toEqual([0o664, box.read(file)]);
  });

  test("refuses a read-only file, and changes no other", async () => {
    const box = sandbox();
    box.write(fileOf(box), content, 0o444);
    const before = snapshot(box);
    const { exitCode, stdout, stderr } = await box.run(line.split(" "));
    expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining("read-only")]);
    expect(snapshot(box)).toEqual(before);
  });

  test.skipIf(lacksRoot())("by root leaves everything in a user's home to that user", async () => {
    const box = sandbox();
    const file = box.write(fileOf(box), content, 0o600);
    for (const path of [box.home, ...pathsIn(box)]) chownSync(path, USER, USER + 1);
    expect(await box.run(line.split(" "))).toMatchObject({ exitCode: 0 });
    expect(pathsIn(box).filter((path) => ownerOf(path) !== `${USER}:${USER + 1}`)).toEqual([]);
    expect(modeOf(file)).toBe(0o600);
  });
});

test.skipIf(lacksRoot())("a user who may write another's file does not become its owner", async () => {
  const box = sandbox();
  const copy = join(box.base, "package");
  for (const name of ["bin", "dist", "package.json"]) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  cpSync(NODE, join(copy, "node"));
  const file = box.write(settingsOf(box), "{}");
  chmodSync(box.base, 0o755);
  for (const path of [box.home, dirname(file)]) chownSync(path, USER, USER);
  chownSync(file, USER + 1, USER);
  chmodSync(file, 0o664);
  await box.exec(join(copy, "node"), [join(copy, "bin/hookrun.cjs"), "install", "claude-code"], {
    uid: USER,
    gid: USER,
  });
  expect([ownerOf(file), box.read(file)]).toEqual([`${USER + 1}:${USER}`, expect.stringContaining("fire Stop")]);
});

test.skipIf(lacksMounts())("a file that is mounted by itself is edited", async () => {
  const box = sandbox();
  box.write(settingsOf(box), "");
  box.write("outside.json", "{}");
  const script = "mount --bind outside.json ~/.claude/settings.json && hookrun install claude-code";
  await box.exec("unshare", ["-rm", "bash", "-c", script]);
  expect(box.read("outside.json")).toContain("fire Stop");
});

describe("a copy", () => {
  test.each([
    [0o600, 0o600],
    [0o640, 0o600],
    [0o644, 0o644],
  ])("is no more open than its source (%i)", async (source, copy) => {
    const box = sandbox();
    chmodSync(box.write(settingsOf(box), ownHooks("TOKEN=secret ./send")), source);
    await box.shell("umask 0; hookrun import claude-code --move");
    expect([configOf(box), `${settingsOf(box)}.before-hookrun`].map(modeOf)).toEqual([copy, copy]);
  });

  test("into a config that is more open says so", async () => {
    const box = sandbox();
    box.write(settingsOf(box), ownHooks("TOKEN=secret ./send"), 0o600);
    chmodSync(box.global("hooks: {}\n"), 0o644);
    expect((await box.json(["import", "claude-code"])).scopes[0].note).toContain("More people may read");
  });

  test.each([
    ["import claude-code --move", ".claude/settings.json.before-hookrun"],
    ["add git-state", ".hookrun/recipes/git-state.sh"],
    ["init", ".hookrun/schemas/config.schema.json"],
  ])("by `%s` does not follow a dangling link in its place", async (line, name) => {
    const box = sandbox();
    box.write(".claude/settings.json", ownHooks("echo ours"));
    mkdirSync(dirname(box.path(name)), { recursive: true });
    symlinkSync(join(box.home, "elsewhere"), box.path(name));
    await box.run(line.split(" "));
    expect(box.exists(join(box.home, "elsewhere"))).toBe(false);
  });
});

test("a config that is a chain of dangling links is made where they lead", async () => {
  const box = sandbox();
  mkdirSync(dirname(configOf(box)), { recursive: true });
  symlinkSync(box.path("link"), configOf(box));
  symlinkSync("dotfiles/hooks.yaml", box.path("link"));
  await box.run(["add", "--global", "secret-files"]);
  expect(box.read("dotfiles/hooks.yaml")).toContain("guard: secret-files");
  expect(lstatSync(configOf(box)).isSymbolicLink()).toBe(true);
});

describe("uninstall keeps", () => {
  test("a settings file once the record of who made it is gone", async () => {
    const box = sandbox();
    box.write(settingsOf(box), "{}");
    await box.run(["install", "claude-code"]);
    rmSync(box.state, { recursive: true });
    await box.run(["uninstall"]);
    expect(box.read(settingsOf(box))).toBe("{}");
  });

  test("a settings file that the user has moved and linked", async () => {
    const box = sandbox();
    await box.run(["install", "claude-code"]);
    renameSync(settingsOf(box), box.path("settings.json"));
    symlinkSync(box.path("settings.json"), settingsOf(box));
    await box.run(["uninstall"]);
    expect(JSON.parse(box.read(settingsOf(box)))).toEqual({});
  });

  test("an empty file that was in a bridge's place", async () => {
    const box = sandbox();
    box.write(".pi/extensions/hookrun.js", "");
    for (const command of ["install", "uninstall"]) await box.run([command, "pi", "--scope", "project"]);
    expect(box.read(".pi/extensions/hookrun.js")).toBe("");
  });

  test("a hook that the user has put into hookrun's own file, and so does install", async () => {
    const box = sandbox();
    const file = join(box.home, ".copilot/hooks/hookrun.json");
    await box.run(["install", "copilot"]);
    const settings = JSON.parse(box.read(file));
    settings.hooks.PreToolUse.push({ type: "command", bash: "./mine.sh" });
    box.write(file, settings);
    for (const command of ["install", "uninstall"])
      expect((await box.json([command, "copilot"])).agents[0].error).toContain("./mine.sh");
    expect(JSON.parse(box.read(file))).toEqual(settings);
  });
});
