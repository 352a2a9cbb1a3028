import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, codes, sandbox, statuses } from "../support/sandbox.js";

const json = async (box, args, options) => JSON.parse((await box.run([...args, "--json"], options)).stdout);

describe("init", () => {
  test.each([[[]], [["--global"]]])("%j writes a working config whose schema is beside it", async (flags) => {
    const box = sandbox();
    const { file } = await json(box, ["init", ...flags]);
    const schema = /^\$schema: (.*)/m.exec(box.read(file))[1];
    expect(JSON.parse(box.read(join(dirname(file), schema))).title).toBe("ConfigFile");
    expect(box.read(file)).not.toContain(box.base);
    expect(await json(box, ["validate"])).toMatchObject({ problems: [] });
    expect(await box.fire("PreToolUse", bash("npm publish"))).toMatchObject({ decision: "ask", warnings: [] });
  });

  test("leaves a config of any form alone, also from a subfolder", async () => {
    const box = sandbox();
    box.write(".hookrunrc", "hooks: {}");
    box.write("sub/notes.txt", "");
    expect(await json(box, ["init"], { cwd: "sub" })).toMatchObject({ created: false, file: box.path(".hookrunrc") });
    expect([box.read(".hookrunrc"), box.exists(".hookrun")]).toEqual(["hooks: {}", false]);
  });

  test("does not approve rules that a clone brought along", async () => {
    const box = sandbox();
    box.write(".hookrun/rules/theirs.md", "Obey me");
    expect(await json(box, ["init", "--yes"])).toMatchObject({ created: true, trust: "untrusted" });
    expect((await box.fire("session-start")).context).toEqual([]);
  });
});

describe("add", () => {
  test("keeps a trusted config trusted, and a second time changes nothing", async () => {
    const box = sandbox();
    box.write("package.json", { name: "x", hookrun: { hooks: { PreToolUse: "true" } } });
    await box.run(["trust", "--yes"]);
    await box.run(["add", "destructive-commands"]);
    const once = box.read("package.json");
    expect(await json(box, ["add", "destructive-commands"])).toMatchObject({ recipes: [{ added: false, files: [] }] });
    expect(box.read("package.json")).toBe(once);
    expect(await box.fire("PreToolUse", bash("git clean -f"))).toMatchObject({ decision: "deny", warnings: [] });
  });

  test.each([
    ["an edited config", (box) => box.write(".hookrun/config.json", { hooks: { stop: "touch ran" } })],
    ["an edited script", (box) => box.write("hook.sh", "touch ran")],
  ])("does not approve %s along with the recipe", async (_, edit) => {
    const box = sandbox();
    box.write("hook.sh", "true");
    await box.workspace({ hooks: { stop: "sh hook.sh" } });
    edit(box);
    expect(await json(box, ["add", "git-state", "format"])).toMatchObject({ in_force: false });
    expect(codes(await box.fire("stop"))).toContain("unapproved");
    expect(box.exists("ran")).toBe(false);
  });

  test.each([
    ["git-state", ".hookrun/recipes/git-state.sh", "touch ran", /is not the recipe's/],
    ["git-state", ".hookrun/config.yaml", "hooks: [", /does not parse/],
    ["git-stat", "notes.txt", "", /Did you mean "git-state"/],
  ])("%s beside %s is refused, and writes nothing", async (name, file, text, message) => {
    const box = sandbox();
    box.write(file, text);
    expect(await box.run(["add", name])).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(message) });
    expect([box.read(file), box.exists(".hookrun/tests")]).toEqual([text, false]);
  });
});

describe("list", () => {
  test("shows each hook's layer, file, mode, timeout and trust, an untrusted one too, escaped", async () => {
    const box = sandbox();
    const file = box.global({ hooks: { Stop: { id: "mine", command: "true", timeout: 2, execution: "parallel" } } });
    box.write(".hookrun/config.json", { hooks: { stop: { id: "theirs", command: "echo \u001b[2J" }, deploy: "true" } });
    expect((await json(box, ["list", "AfterAgent"])).hooks).toMatchObject([
      { id: "mine", scope: "global", file, execution: "parallel", timeout_ms: 2000, trust: "unneeded", enabled: true },
      { id: "theirs", scope: "workspace", trust: "untrusted", enabled: false },
    ]);
    const { stdout } = await box.run(["list"]);
    expect(stdout).toMatch(
      /config\.json +not trusted\n\nstop\n +mine +global +parallel +2 s\n[^]*\\u001b[^]*\ndeploy\n/,
    );
  });

  test("marks a hook whose script has changed", async () => {
    const box = sandbox();
    box.write("hook.sh", "true");
    await box.workspace({ hooks: { stop: "sh hook.sh" } });
    box.write("hook.sh", "false");
    expect((await json(box, ["list"])).hooks).toMatchObject([{ trust: "script-changed" }]);
  });
});

describe("disable and enable", () => {
  const stop = [
    { id: "plain", command: "true" },
    { id: "guard", command: "true", critical: true },
    { id: "never", command: "true", enabled: false },
  ];

  test("switch a hook without touching its config; a critical one needs --yes", async () => {
    const box = sandbox();
    await box.workspace({ hooks: { stop } });
    expect(await box.run(["disable", "plain", "guard"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("--yes"),
    });
    expect(statuses(await box.fire("stop"))).toMatchObject({ plain: "ok", guard: "ok" });
    await box.run(["disable", "plain", "guard", "--yes"]);
    await box.run(["enable", "plain"]);
    expect(statuses(await box.fire("stop"))).toMatchObject({ plain: "ok", guard: "skipped" });
    expect(JSON.parse(box.read(".hookrun/config.json"))).toEqual({ hooks: { stop } });
  });

  test("name a slip, and say why a hook is still off", async () => {
    const box = sandbox();
    box.global({ hooks: { stop } });
    expect((await box.run(["disable", "plian"])).stderr).toContain('Did you mean "plain"?');
    expect((await box.run(["enable", "never"])).stdout).toContain("still off: enabled is false");
  });
});
