import { expect, test } from "vitest";
import { eventNamed, EVENTS, resolveEvent } from "../../src/protocol/events.js";
import { schema } from "../support/schemas.js";

test("every name and alias leads to its own event", () => {
  for (const event of EVENTS) {
    for (const name of [event.name, event.name.toUpperCase().replaceAll("-", "_"), ...event.aliases])
      expect(eventNamed(name), name).toBe(event);
  }
});

test("the config schema offers every event to an editor", () => {
  const offered = Object.keys(schema("config").properties.hooks.properties);
  expect(offered).toEqual(expect.arrayContaining(EVENTS.flatMap(({ name, claudeName }) => [name, claudeName ?? name])));
});

test.each(["PreToolUs", "stpo", "sesion-start", "PreToolUse ", ""])("%j is refused", (name) => {
  expect(() => resolveEvent(name)).toThrow(/Did you mean|no name/);
});

test.each(["deploy", "pre-commit", "Setup", "StopFailure", "PostToolBatch", "constructor"])(
  "%s is a custom event",
  (name) => {
    expect(resolveEvent(name)).toMatchObject({ name, custom: true });
  },
);
