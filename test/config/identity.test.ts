import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fingerprint } from "../../src/base/fingerprint.js";
import { defaultId } from "../../src/config/compile/action.js";
import { DISABLED } from "../../src/state/disabled.js";
import { SESSIONS } from "../../src/state/session-record.js";
import { Store } from "../../src/state/store.js";
import { sandbox, texts } from "../support/sandbox.js";
import { prompt } from "../support/session.js";

const echo = (word, more = {}) => ({ command: `echo ${word}`, ...more });
const once = (word) => echo(word, { once: true });
const configure = (box, hooks) => box.global({ hooks: { UserPromptSubmit: hooks } });
const globalLayer = (box) => join(box.home, ".config", "hookrun");

async function saidBy(box, hooks) {
  configure(box, hooks);
  return texts(await prompt(box));
}

describe("a hook that moves is the same hook", () => {
  test.each([{ once: true }, { retention: "session" }])("with %j", async (options) => {
    const box = sandbox();
    const [a, b, c] = ["a", "b", "c"].map((word) => echo(word, options));
    expect(await saidBy(box, [a])).toEqual(["a"]);
    expect(await saidBy(box, [b, a])).toEqual(["b"]);
    expect(await saidBy(box, [{ ...options, command: "echo a" }, b])).toEqual([]);
    expect(await saidBy(box, [c, b])).toEqual(["c"]);
  });

  test("but two equal entries are two hooks", async () => {
    const box = sandbox();
    expect(await saidBy(box, [once("a"), once("a")])).toEqual(["a", "a"]);
    expect(await saidBy(box, [once("b"), once("a"), once("a")])).toEqual(["b"]);
  });

  const moduleOf = (line) => (words) => ["index.mjs", `export default (api) => { ${words.map(line).join(";")} }`];
  test.each([
    ["config", (words) => ["hookrun.json", { hooks: { UserPromptSubmit: words.map(once) } }]],
    ["handlers", moduleOf((word) => `api.on("user-prompt-submit", () => "${word}", { once: true })`)],
    [
      "named handlers",
      moduleOf((word) => `api.on("user-prompt-submit", () => "${word}", { once: true, id: "${word}" })`),
    ],
    ["providers", moduleOf((word) => `api.registerContextProvider({ provide: () => "${word}", once: true })`)],
  ])("among a plugin's %s", async (_, fileOf) => {
    const box = sandbox();
    box.global({ plugins: { entries: { team: { path: box.project } } } });
    box.write(...fileOf(["a"]));
    expect(texts(await prompt(box))).toEqual(["a"]);
    box.write(...fileOf(["b", "a"]));
    expect(texts(await prompt(box))).toEqual(["b"]);
  });

  test("in a session of the first release", async () => {
    const box = sandbox();
    const signature = fingerprint(JSON.stringify([["hooks", "UserPromptSubmit", 0], once("a")]));
    const ran = [fingerprint(`${globalLayer(box)}${signature}user-prompt-submit`)];
    const threads = { main: { sent: {}, ran, late: [], stopBlocks: 0 } };
    new Store(box.state).write(SESSIONS, "s", { threads, subagents: {} });
    expect(await saidBy(box, [once("a")])).toEqual([]);
    expect(await saidBy(box, [once("b"), once("a")])).toEqual(["b"]);
  });
});

describe("disable holds for the hook, not for its default id", () => {
  const [a, b] = [echo("a"), echo("b")];
  const named = (word) => echo(word, { id: "notes" });

  test.each([
    ["another is inserted above", [a], "echo", [b, a], ["b"]],
    ["the one above is removed", [b, a], "echo-2", [a], []],
    ["it is removed", [a, b], "echo", [b], ["b"]],
    ["it is replaced", [a], "echo", [b], ["b"]],
    ["its options change as it moves", [a], "echo", [b, { ...a, timeout: 9 }], ["b"]],
    ["one with the same command is left", [a, { ...a, timeout: 9 }], "echo", [{ ...a, timeout: 9 }], ["a"]],
    ["it has an id, and its command changes", [named("a")], "notes", [named("b")], []],
  ])("when %s", async (_, before, id, after, said) => {
    const box = sandbox();
    configure(box, before);
    await box.run(["disable", id]);
    expect(await saidBy(box, after)).toEqual(said);
  });

  test("also if the first release stored it, and enable takes the id that it has now", async () => {
    const box = sandbox();
    new Store(box.state).write(DISABLED, globalLayer(box), { ids: ["echo"] });
    expect(await saidBy(box, [a])).toEqual([]);
    expect(await saidBy(box, [b, a])).toEqual(["b"]);
    await box.run(["enable", "echo-2"]);
    expect(await saidBy(box, [b, a])).toEqual(["b", "a"]);
  });
});

test.each([
  ['"$CLAUDE_PROJECT_DIR"/hooks/a.sh', "a"],
  ["cd x && timeout 5 uv run a.py", "a"],
  ["bash -c 'python3 < a.py'", "a"],
  ["echo $(./a.sh)", "a"],
  ['echo "$(./a.sh)"', "echo"],
  ['./b.sh "$(./a.sh)"', "b"],
  ["yarn tsx a.ts", "yarn"],
  ["mise exec -- ./a.sh", "mise"],
  ["cat a.sh | sh", "cat"],
])("the default id of %j is %s, as in the first release", (command, id) => {
  expect(defaultId({ command })).toBe(id);
});
