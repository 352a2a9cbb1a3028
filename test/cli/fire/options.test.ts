import { expect, test } from "vitest";
import { EVENTS } from "../../../src/protocol/events.js";
import { sandbox } from "../../support/sandbox.js";
import { expectValid } from "../../support/schemas.js";

function echoing(event) {
  const box = sandbox();
  box.global({ hooks: { [event]: { id: "echo", command: `printf '{"data":%s}' "$(cat)"` } } });
  return { box, seen: async (input, ...args) => (await box.fire(event, input, { args })).data.echo };
}

test("--set shapes a sample: text stays text, and a field keeps its type", async () => {
  const { seen } = echoing("stop");
  const sets = ["last_assistant_message=5", "stop_hook_active=true", "a.b=x=y", "list:=[1]", "list.1=two"];
  expect(await seen("", ...sets.flatMap((each) => ["--set", each]))).toMatchObject({
    last_assistant_message: "5",
    stop_hook_active: true,
    a: { b: "x=y" },
    list: [1, "two"],
  });
});

test("the sample follows the tool that --set names", async () => {
  const { seen } = echoing("before-tool-call");
  expect((await seen("", "--set", "tool_name=Edit")).tool_input).toHaveProperty("old_string");
  expect(await seen("", "--set", "tool_input.file_path=.env")).toMatchObject({ tool_name: "Write" });
});

test("--set changes a payload from stdin or from a file, with no sample mixed in", async () => {
  const { box, seen } = echoing("stop");
  box.write("saved.json", '\uFEFF{\r\n"a": 1}\r\n');
  for (const payload of [
    await seen({ a: 1 }, "--set", "b=2"),
    await seen("", "--payload", "saved.json", "--set", "b=2"),
  ]) {
    expect(payload).toMatchObject({ a: 1, b: "2" });
    expect(payload).not.toHaveProperty("last_assistant_message");
  }
});

test.each([
  [["--set", "nothing"], /FIELD=VALUE/],
  [["--set", "__proto__.a=1"], /FIELD=VALUE/],
  [["--set", "a:=text"], /not JSON/],
  [["--payload", "absent.json"], /absent\.json cannot be read/],
  [["--payload", "bad.json"], /bad\.json: The payload is not JSON/],
])("%j is an error in one JSON response", async (args, message) => {
  const box = sandbox();
  box.write("bad.json", "{ a: 1 }");
  expect(await box.fire("stop", "", { args })).toMatchObject({
    exitCode: 1,
    error: { message: expect.stringMatching(message) },
  });
});

test("a piped call shows its timeline only with --verbose", async () => {
  const { box } = echoing("stop");
  expect((await box.fire("stop")).stderr).toBe("");
  expect((await box.fire("stop", {}, { args: ["--verbose"] })).stderr).toMatch(/^stop +none: go ahead[^]*echo +ok/);
});

test("events gives each event a valid sample", async () => {
  const { events } = JSON.parse((await sandbox().run(["events", "--json"])).stdout);
  expect(events.map(({ name }) => name)).toEqual(EVENTS.map(({ name }) => name));
  for (const { sample } of events) {
    expect(sample).not.toEqual({});
    expectValid("payload", sample);
  }
});
