import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { dump, load } from "js-yaml";
import { expect, test } from "vitest";
import { appendHooks, withHooks } from "../../../src/config/edit/add-hooks.js";
import { Store } from "../../../src/state/store.js";
import { editFiles } from "../../../src/user-files/edit.js";
import { sandbox } from "../../support/sandbox.js";

const HOOK = { id: "new", command: "echo hi" };
const edited = (name, text) => withHooks(sandbox().write(name, text), text, { "before-tool-call": [HOOK] });

test.each([
  [
    "a list, under the name that the file uses",
    "# top\nhooks:\n    PreToolUse:\n    - a.sh    # first\n\n    # next\n    stop:   b.sh\n",
    "# top\nhooks:\n    PreToolUse:\n    - a.sh    # first\n    - id: new\n      command: echo hi\n\n    # next\n    stop:   b.sh\n",
  ],
  [
    "a new event, with no final line end",
    "hooks:\n  stop: |\n    b.sh",
    "hooks:\n  stop: |\n    b.sh\n  before-tool-call:\n    - id: new\n      command: echo hi\n",
  ].map((text) => text.replace("|", "|-")),
  [
    "a lone command",
    "hooks:\n  # why\n  PreToolUse: a.sh # first\n  stop:   b.sh\n",
    "hooks:\n  # why\n  PreToolUse:\n    - a.sh # first\n    - id: new\n      command: echo hi\n  stop:   b.sh\n",
  ],
  [
    "an empty section",
    "hooks: # none yet\n  # stop: b.sh\nversion: 1\n",
    "hooks: # none yet\n  before-tool-call:\n    - id: new\n      command: echo hi\n  # stop: b.sh\nversion: 1\n",
  ],
  ["only comments", "# top\n", "# top\nhooks:\n  before-tool-call:\n    - id: new\n      command: echo hi\n"],
])("YAML: adds to %s and keeps the rest", async (_, before, after) => {
  expect(await edited("config.yaml", before)).toBe(after);
});

test.each([
  ["config.yaml", "hooks: {} # note\n"],
  ["config.yaml", "hooks: ~ # note\n"],
  ["config.yaml", "hooks: { PreToolUse: [a.sh] } # note\n"],
  ["config.yaml", "# note\n{ hooks: { stop: a.sh } }\n"],
  ["config.yaml", "---\nhooks:\n  PreToolUse:\n    command: a.sh # note\n    timeout: 3\n  stop: b.sh\n"],
  ["config.yaml", "hooks:\n  stop: &x a.sh\n  PreToolUse: *x # note\n"],
  ["config.yaml", "hooks:\n  PreToolUse:\n    - a.sh\n    # note\n  stop:\n"],
  [".hookrunrc", "// note\n{}"],
  ["config.json", "// note"],
  ["config.json", '{"hooks":null /* note */}'],
  ["config.json5", "{ hooks: { PreToolUse: 'a.sh', // note\n } }"],
  ["config.jsonc", '{ "hooks": { "PreToolUse": [ "a.sh" // note\n ] } }'],
])("%s: %j gains the hook and keeps its comment", async (name, before) => {
  const after = await edited(name, before);
  expect(after).toContain("echo hi");
  expect(after.match(/note/g)).toHaveLength(1);
});

test("package.json stays strict JSON, in its own indentation", async () => {
  const manifest = (hooks) => `${JSON.stringify({ name: "x", hookrun: { hooks }, private: true }, null, "\t")}\n`;
  expect(await edited("package.json", manifest({ PreToolUse: { command: "a.sh" } }))).toBe(
    manifest({ PreToolUse: [{ command: "a.sh" }, HOOK] }),
  );
});

test.each([
  ["config.json", '{ "hooks": { "stop": "a" "b" } }', /config\.json:1:\d+ +does not parse/],
  ["config.yaml", "hooks: [a.sh]\n", /no map of events/],
  ["config.yaml", "hooks:\n  PreToolUse: &both\n    - a.sh\n  stop: *both\n", /without changing something else/],
])("%s: %j is refused", async (name, text, message) => {
  await expect(edited(name, text)).rejects.toThrow(message);
});

test("a saved config keeps its link, mode, byte order mark and line ends", async () => {
  const box = sandbox();
  const real = box.write("dotfiles/hooks.yaml", "\uFEFFhooks:\r\n  stop:\r\n    - a.sh\r\n");
  chmodSync(real, 0o600);
  symlinkSync(real, box.path("config.yaml"));
  const target = { scope: "global", folder: box.project, file: box.path("config.yaml") };
  await editFiles(new Store(box.state), (edit) => appendHooks(edit, target, { stop: ["b.sh"] }));
  expect(box.read(real)).toBe("\uFEFFhooks:\r\n  stop:\r\n    - a.sh\r\n    - b.sh\r\n");
  expect(lstatSync(box.path("config.yaml")).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o600);
});

test("any config, in any style of YAML or JSON, gains the hook and keeps its data and comments", async () => {
  const command = fc.constantFrom("a.sh", "echo '#1': x", "one\n# two\n", "a, [b]");
  const hook = fc.oneof(command, fc.record({ command, args: fc.array(command, { maxLength: 2 }) }));
  const events = fc.dictionary(
    fc.constantFrom("stop", "before-tool-call", "x"),
    fc.oneof(hook, fc.array(hook, { maxLength: 2 }), fc.constant(null)),
  );
  const style = fc.record({
    flowLevel: fc.integer({ min: -1, max: 3 }),
    indent: fc.constantFrom(2, 4),
    noArrayIndent: fc.boolean(),
  });
  const file = sandbox().write;
  const property = fc.asyncProperty(events, fc.option(style), async (hooks, yamlStyle) => {
    const data = { hooks, version: 1 };
    const wanted = {
      ...data,
      hooks: { ...hooks, "before-tool-call": [...[hooks["before-tool-call"] ?? []].flat(), HOOK] },
    };
    const [name, before] = yamlStyle
      ? ["a.yaml", `# top\n${dump(data, yamlStyle)}# end\n`]
      : ["a.json", JSON.stringify(data, null, 2)];
    const after = await withHooks(file(name, before), before, { "before-tool-call": [HOOK] });
    expect(load(after)).toEqual(wanted);
    if (yamlStyle) expect(after).toMatch(/^# top\n[^]*# end\n$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
