import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { codes, sandbox, texts } from "../../support/sandbox.js";
import { inSession, prompt } from "../../support/session.js";

describe("rules", () => {
  test("are context at the start, in name order, each with its scope; a workspace's need trust", async () => {
    const box = sandbox();
    box.write(`${box.home}/.config/hookrun/rules/z.md`, "global");
    box.write(".hookrun/rules/b.md", "\uFEFFsecond\r\n");
    box.write(".hookrun/rules/a.md", "first");
    expect(texts(await box.fire("session-start"))).toEqual(["global"]);
    await box.run(["trust", "--yes"]);
    expect((await box.fire("session-start", inSession)).context).toEqual([
      { hook: "rules/z.md", scope: "global", retention: "session", text: "global" },
      { hook: "rules/a.md", scope: "workspace", retention: "session", text: "first" },
      { hook: "rules/b.md", scope: "workspace", retention: "session", text: "second" },
    ]);
    expect(texts(await prompt(box))).toEqual([]);
    box.write(".hookrun/rules/a.md", "changed");
    expect(texts(await prompt(box))).toEqual(["changed"]);
  });

  test("go out once for a compaction that is reported twice", async () => {
    const box = sandbox();
    box.write(`${box.home}/.config/hookrun/rules/a.md`, "rule");
    const sent = [];
    for (const [event, more] of [
      ["session-start"],
      ["before-compact"],
      ["session-start", { source: "compact" }],
      ["after-compact"],
      ["user-prompt-submit"],
    ]) {
      sent.push(texts(await box.fire(event, { ...inSession, ...more })).length);
    }
    expect(sent).toEqual([1, 0, 1, 0, 0]);
  });

  test("may not link out of the workspace", async () => {
    const box = sandbox();
    box.write(".hookrun/rules/a.md", "fine");
    symlinkSync(box.write(`${box.home}/key`, "private"), box.path(".hookrun/rules/b.md"));
    const response = await box.fire("session-start", {}, { args: ["--trust"] });
    expect([texts(response), codes(response)]).toEqual([["fine"], ["rule"]]);
  });
});
