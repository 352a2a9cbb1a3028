import { describe, expect, test } from "vitest";
import { claimEvent, finishClaim } from "../../src/agents/duplicate-entries.js";
import { loadAdapters } from "../../src/agents/registry.js";
import { Store } from "../../src/state/store.js";
import { sandbox } from "../support/sandbox.js";

const [parallel, serial] = await loadAdapters(["codex", "pi"]);

/** Simulates one session with a minute between events. Each event returns the entries that ran the hooks. */
function session(adapter) {
  const store = new Store(sandbox().state);
  let now = 0;
  return (entries, { denied = false, takesMs = 0 } = {}) => {
    const id = (now += 60_000);
    const entryEvent = (entry) => ({ adapter, session: "s", entry, native: "tool", raw: { id } });
    return entries.filter((entry) => {
      const claim = claimEvent(entryEvent(entry), store, now);
      if (adapter.serial && claim === "claimed") finishClaim(entryEvent(entry), store, (now += takesMs), denied);
      return claim !== "taken";
    });
  };
}

describe.each([parallel, serial])("$name", (adapter) => {
  test("of two entries, one runs each event", () => {
    const event = session(adapter);
    expect([300_000, 0, 0].map((takesMs) => event(["user", "project"], { takesMs }))).toEqual([
      ["user"],
      ["user"],
      ["user"],
    ]);
  });

  test("an entry that replaces another runs the hooks on its first event", () => {
    const event = session(adapter);
    expect([event(["user"]), event(["project"])]).toEqual([["user"], ["project"]]);
  });

  test("an entry that comes or goes in mid-session leaves no event without its hooks", () => {
    const event = session(adapter);
    expect([event(["user"]), event(["user"])]).toEqual([["user"], ["user"]]);
    expect(event(["user", "project"])).toEqual(["user", "project"]);
    expect(event(["user", "project"])).toEqual(["user"]);
    expect([event(["project"]), event(["user"])]).toEqual([["project"], ["user"]]);
  });
});

test("a denial that kept the second entry from starting does not make the first stop claiming events", () => {
  const event = session(serial);
  expect([event(["user"], { denied: true }), event(["user", "project"])]).toEqual([["user"], ["user"]]);
});
