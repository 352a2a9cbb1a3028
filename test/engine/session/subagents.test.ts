import { describe, expect, test } from "vitest";
import { sandbox } from "../../support/sandbox.js";
import { inSession } from "../../support/session.js";

describe("subagent status", () => {
  async function delivered(events) {
    const box = sandbox();
    box.global({
      hooks: {
        timeout_ms: 20_000,
        status_throttle_ms: 600_000,
        commands: [{ command: "sh", args: ["-c", "cat >>seen"] }],
      },
    });
    for (const [event, more] of events) await box.fire(`subagent-${event}`, { ...inSession, id: "a", ...more });
    return box
      .read("seen")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  test("without a session, throttle and order hold by id", async () => {
    const status = (value, more) => ["status", { session_id: undefined, status: value, ...more }];
    const seen = await delivered([
      status("active", { sequence: 2 }),
      status("active", { sequence: 3 }),
      status("starting", { sequence: 1 }),
      status("active", { id: "b" }),
      ["stop", { session_id: undefined, status: "done" }],
      status("waiting", { sequence: 9 }),
      ["start", { session_id: undefined, status: "starting" }],
      status("active", { sequence: 1 }),
    ]);
    expect(seen.map(({ id, status }) => `${id} ${status}`)).toEqual([
      "a active",
      "b active",
      "a done",
      "a starting",
      "a active",
    ]);
  });

  test("repeats are throttled, transitions go out at once, and nothing follows a stop", async () => {
    const status = (value, more) => ["status", { status: value, ...more }];
    const seen = await delivered([
      ["start"],
      status("active"),
      status("active"),
      status("active", { id: "b" }),
      status("waiting"),
      status("active"),
      ["stop", { status: "done" }],
      status("stalled"),
    ]);
    expect(seen.map(({ id, status }) => `${id} ${status}`)).toEqual([
      "a undefined",
      "a active",
      "b active",
      "a waiting",
      "a active",
      "a done",
    ]);
    expect(seen.map(({ sequence }) => sequence)).toEqual([1, 2, 4, 5, 6, 7]);
  });

  test.each([
    [{ sequence: 5 }, { sequence: 4 }],
    [{ timestamp: "2026-01-02T00:00:00Z" }, { timestamp: "2026-01-01T00:00:00Z" }],
  ])("after %j, %j is stale", async (newer, older) => {
    expect(
      await delivered([
        ["status", { status: "active", ...newer }],
        ["status", { status: "waiting", ...older }],
      ]),
    ).toHaveLength(1);
  });
});
