import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, codes, sandbox } from "../../support/sandbox.js";
import { inSession, prompt } from "../../support/session.js";

describe("the stop cap", () => {
  const ALWAYS = { hookSettings: { maxStopBlocks: 3 }, hooks: { Stop: "cat >seen.json; echo Keep going >&2; exit 2" } };

  test("ends a loop that has tool events and retry prompts in it, and says so", async () => {
    const box = sandbox();
    box.global(ALWAYS);
    for (let round = 0; round < 3; round++) {
      expect((await box.fire("stop", inSession)).decision).toBe("deny");
      expect(JSON.parse(box.read("seen.json")).stop_hook_active).toBe(round > 0);
      await prompt(box, { prompt: "Stop hook feedback: Keep going" });
      await box.fire("PreToolUse", { ...inSession, ...bash("ls") });
    }
    expect(await box.fire("stop", inSession)).toMatchObject({
      decision: "none",
      exitCode: 0,
      warnings: [{ code: "stop-cap" }],
    });
    expect((await box.fire("stop", inSession)).decision).toBe("deny");
  });

  test("is reset by a real prompt", async () => {
    const box = sandbox();
    box.global(ALWAYS);
    for (let round = 0; round < 3; round++) await box.fire("stop", inSession);
    await prompt(box);
    expect((await box.fire("stop", inSession)).decision).toBe("deny");
  });

  test("rests on stop_hook_active where no count can be kept", async () => {
    const box = sandbox();
    box.global(ALWAYS);
    expect(codes(await box.fire("stop", { stop_hook_active: true }))).toEqual(["stop-cap"]);
    rmSync(box.state, { recursive: true });
    box.write(box.state, "a file where the folder belongs");
    expect((await box.fire("stop", inSession)).decision).toBe("deny");
    expect(codes(await box.fire("stop", { ...inSession, stop_hook_active: true }))).toEqual(["stop-cap", "state"]);
  });
});
