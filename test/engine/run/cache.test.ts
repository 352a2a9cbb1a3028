import { describe, expect, test } from "vitest";
import { bash, sandbox, says, statuses, texts } from "../../support/sandbox.js";
import { prompt, runs } from "../../support/session.js";

describe("the cache", () => {
  const COUNTING = { id: "recall", command: "printf . >>runs; wc -c <runs" };

  test("reuses an answer only for the same input, until it is cleared", async () => {
    const box = sandbox();
    box.global({ hookSettings: { cached_ttl: 600 }, hooks: { UserPromptSubmit: COUNTING } });
    expect(texts(await prompt(box, { prompt_id: "1" }))).toEqual(["1"]);
    expect(texts(await prompt(box, { prompt: "other" }))).toEqual(["2"]);
    expect(await prompt(box, { prompt_id: "3" })).toMatchObject({
      context: [{ text: "1" }],
      hooks: [{ status: "cached" }],
    });
    expect((await box.run(["cache", "clear"])).stdout).toContain("2 cached answers");
    expect(texts(await prompt(box))).toEqual(["3"]);
  });

  test("follows cacheKey and cacheTtl", async () => {
    const box = sandbox();
    box.global({
      hooks: {
        UserPromptSubmit: [
          { ...COUNTING, cacheTtl: "1h", cacheKey: "[cwd, host]" },
          { id: "brief", command: "echo x", cacheTtl: "1ms", cacheKey: "cwd" },
        ],
      },
    });
    await prompt(box);
    expect(statuses(await prompt(box, { prompt: "other" }))).toEqual({ recall: "cached", brief: "ok" });
  });

  test.each([
    ["PreToolUse", { command: `printf . >>runs; ${says({ context: "x" })}` }],
    ["UserPromptSubmit", { ...COUNTING, critical: true }],
    ["UserPromptSubmit", { command: `printf . >>runs; ${says({ context: "x", decision: "allow" })}` }],
  ])("never holds %s %j", async (event, hook) => {
    const box = sandbox();
    box.global({ hookSettings: { cached_ttl: 600 }, hooks: { [event]: hook } });
    await box.fire(event, bash("ls"));
    await box.fire(event, bash("ls"));
    expect(runs(box)).toBe(2);
  });

  test("last-good gives the last context, marked stale", async () => {
    const box = sandbox();
    box.global({
      hooks: { UserPromptSubmit: { command: "[ ! -e down ] && echo notes", fallback: "last-good", cacheKey: "cwd" } },
    });
    await prompt(box);
    box.write("down", "");
    expect(await prompt(box)).toMatchObject({
      context: [{ text: "notes", stale: true }],
      warnings: [{ code: "crash" }],
    });
  });
});
