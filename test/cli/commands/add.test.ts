import { describe, expect, test } from "vitest";
import { bash, codes, sandbox } from "../../support/sandbox.js";

describe("add", () => {
  test("keeps a trusted config trusted, and a second time changes nothing", async () => {
    const box = sandbox();
    box.write("package.json", { name: "x", hookrun: { hooks: { PreToolUse: "true" } } });
    await box.run(["trust", "--yes"]);
    await box.run(["add", "destructive-commands"]);
    const once = box.read("package.json");
    expect(await box.json(["add", "destructive-commands"])).toMatchObject({ recipes: [{ added: false, files: [] }] });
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
    expect(await box.json(["add", "git-state", "format"])).toMatchObject({ in_force: false });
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
