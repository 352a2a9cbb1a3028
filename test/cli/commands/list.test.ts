import { describe, expect, test } from "vitest";
import { sandbox } from "../../support/sandbox.js";

describe("list", () => {
  test("shows each hook's layer, file, mode, timeout and trust, an untrusted one too, escaped", async () => {
    const box = sandbox();
    const file = box.global({ hooks: { Stop: { id: "mine", command: "true", timeout: 2, execution: "parallel" } } });
    box.write(".hookrun/config.json", { hooks: { stop: { id: "theirs", command: "echo \u001b[2J" }, deploy: "true" } });
    expect((await box.json(["list", "AfterAgent"])).hooks).toMatchObject([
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
    expect((await box.json(["list"])).hooks).toMatchObject([{ trust: "script-changed" }]);
  });
});
