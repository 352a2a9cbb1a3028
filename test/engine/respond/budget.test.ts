import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox, texts } from "../../support/sandbox.js";
import { prompt } from "../../support/session.js";

describe("the budget", () => {
  const giving = (context, more = {}) => ({ answer: { context }, ...more });

  test("is shared fairly, with a note that names the whole text", async () => {
    const box = sandbox();
    box.global({
      hooks: { UserPromptSubmit: [giving("short"), ...["a", "b", "c"].map((letter) => giving(letter.repeat(4000)))] },
    });
    const [short, ...long] = texts(await prompt(box));
    expect([short, [short, ...long].join("\n\n").length]).toEqual(["short", 10_000]);
    expect(
      Math.max(...long.map(({ length }) => length)) - Math.min(...long.map(({ length }) => length)),
    ).toBeLessThanOrEqual(1);
    expect(readFileSync(/is in (.*)\]$/.exec(long[1])[1], "utf8")).toBe("b".repeat(4000));
  });

  test("maxChars cuts between characters", async () => {
    const box = sandbox();
    box.global({ hooks: { UserPromptSubmit: giving("👩‍🚀".repeat(50), { maxChars: 19 }) } });
    expect(texts(await prompt(box))).toEqual(["👩‍🚀👩‍🚀\n[cut]"]);
  });
});
