import { describe, expect, test } from "vitest";
import { sandbox, statuses } from "../../support/sandbox.js";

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

  test("suggest the id for a typo, and say why a hook is still off", async () => {
    const box = sandbox();
    box.global({ hooks: { stop } });
    expect((await box.run(["disable", "plian"])).stderr).toContain('Did you mean "plain"?');
    expect((await box.run(["enable", "never"])).stdout).toContain("still off: enabled is false");
  });
});
