import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, sandbox } from "../../support/sandbox.js";

describe("init", () => {
  test.each([[[]], [["--global"]]])("%j writes a working config whose schema is beside it", async (flags) => {
    const box = sandbox();
    const { file } = await box.json(["init", ...flags]);
    const schema = /^\$schema: (.*)/m.exec(box.read(file))[1];
    expect(JSON.parse(box.read(join(dirname(file), schema))).title).toBe("ConfigFile");
    expect(box.read(file)).not.toContain(box.base);
    expect(await box.json(["validate"])).toMatchObject({ problems: [] });
    expect(await box.fire("PreToolUse", bash("npm publish"))).toMatchObject({ decision: "ask", warnings: [] });
  });

  test("leaves a config of any form alone, also from a subfolder", async () => {
    const box = sandbox();
    box.write(".hookrunrc", "hooks: {}");
    box.write("sub/notes.txt", "");
    expect(await box.json(["init"], { cwd: "sub" })).toMatchObject({ created: false, file: box.path(".hookrunrc") });
    expect([box.read(".hookrunrc"), box.exists(".hookrun")]).toEqual(["hooks: {}", false]);
  });

  test("does not approve rules that a clone brought along", async () => {
    const box = sandbox();
    box.write(".hookrun/rules/theirs.md", "Obey me");
    expect(await box.json(["init", "--yes"])).toMatchObject({ created: true, trust: "untrusted" });
    expect((await box.fire("session-start")).context).toEqual([]);
  });
});
