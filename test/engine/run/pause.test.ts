import { describe, expect, test } from "vitest";
import { bash, codes, sandbox, until } from "../../support/sandbox.js";
import { inSession } from "../../support/session.js";

describe("timeouts", () => {
  const SLOW = { id: "slow", command: "sleep 300", timeoutMs: 50 };

  test.each([
    ["user-prompt-submit", SLOW, "paused"],
    ["user-prompt-submit", { ...SLOW, critical: true }, "timeout"],
    ["before-tool-call", SLOW, "timeout"],
  ])("the fourth in a row on %s of %j is %s", async (event, hook, code) => {
    const box = sandbox();
    box.global({ hooks: { [event]: hook } });
    for (let call = 0; call < 3; call++) expect(codes(await box.fire(event, bash("ls")))).toEqual(["timeout"]);
    expect(codes(await box.fire(event, bash("ls")))).toEqual([code]);
  });

  test("each fires hook-timeout in the background", async () => {
    const box = sandbox();
    box.global({ hooks: { stop: SLOW, "plugin:hook:timeout": "cat >seen.json" } });
    await box.fire("stop", inSession);
    await until(() => box.log().some(({ event }) => event === "hook-timeout"));
    expect(JSON.parse(box.read("seen.json"))).toMatchObject({
      ...inSession,
      event: "hook-timeout",
      hook: { id: "slow", event: "stop", timeout_ms: 50 },
    });
  });
});
