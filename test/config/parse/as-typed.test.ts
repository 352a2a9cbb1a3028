import { createHash } from "node:crypto";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { withHooks, withHooksReplaced } from "../../../src/config/edit/add-hooks.js";
import { parseConfig } from "../../../src/config/parse/index.js";
import { TRUST } from "../../../src/config/trust/record.js";
import { Store } from "../../../src/state/store.js";
import { bash, codes, sandbox, texts } from "../../support/sandbox.js";

const hookIn = async (file, text) => (await parseConfig(file, text)).data.hooks.stop;
const printing = (value) => `hooks:\n  SessionStart: { command: echo, args: [${value}] }\n`;

test.each(["3.10", "0755", "2022-11-28", "1e3", "0x10", "no", "1234567890123456789", "+1", ".inf", "!a", "! a"])(
  "%s stays as it is wherever text is taken",
  async (word) => {
    const hook = (value) =>
      `{ id: ${value}, command: ${value}, args: [${value}], env: { A: ${value}, ${value}: b }, headers: { A: ${value} },
      matcher: ${value}, files: [${value}], answer: { reason: ${value}, context: [${value}] } }`;
    expect(await hookIn("a.yaml", `hooks:\n  stop: ${hook(word)}`)).toEqual(load(hook(`"${word}"`)));
    if (/^[1-9][\d.e]+$|^0x/.test(word))
      expect((await hookIn("a.json", `{ hooks: { stop: { args: [${word}] } } }`)).args).toEqual([word]);
  },
);

test("numbers stay numbers where they are meant as such, and a doubtful one is reported", async () => {
  const box = sandbox();
  const text = `hooks:
  stop:
    timeout: 1.50
    cwd: ~
    args: [true, null, !!str 1.0]
    mcp: { server: s, tool: t, arguments: { limit: 5, on: true, top: 0.50, day: 2022-11-28, zip: 01234, id: 1234567890123456789 } }`;
  expect(await hookIn("a.yaml", text)).toMatchObject({
    timeout: 1.5,
    cwd: "~",
    args: ["true", "null", "1.0"],
    mcp: { arguments: { limit: 5, on: true, top: 0.5, day: "2022-11-28", zip: "01234", id: "1234567890123456789" } },
  });
  box.global(text);
  expect((await box.run(["validate"])).stdout).toContain('0.50 is read as the number 0.5. For text, write "0.50"');
});

test("a leading ! negates, and a last --- is no second document", async () => {
  const box = sandbox();
  box.global(`---
hooks:
  PreToolUse:
    - condition: ! tool_input.command.startsWith('ls')
      hosts: [!codex]
      answer: { decision: deny, reason: only ls! }
    - command: ! grep -q TODO /dev/null && echo clean
      output: context
---
`);
  expect(await box.fire("PreToolUse", bash("pwd"))).toMatchObject({ decision: "deny", reason: "only ls!" });
  expect(texts(await box.fire("PreToolUse", bash("ls")))).toEqual(["clean"]);
});

test.each([
  ["hooks: {}\n---\nhooks: {}", 2, "several documents"],
  ["hooks:\n  stop: !include stop.yaml", 2, "unknown tag"],
])("%j is refused", async (text, line, complaint) => {
  expect((await parseConfig("a.yaml", text)).problem).toMatchObject({
    line,
    message: expect.stringMatching(complaint),
  });
});

test.each(["  stop:\n    - { command: a, args: [3.10], hosts: [!codex] }\n    - ! grep -q a b\n", "  stop: ! a\n", ""])(
  "hooks can be added to and replaced in a file with %j",
  async (hooks) => {
    const box = sandbox();
    const file = box.write("config.yaml", `hooks:\n${hooks}---\n`);
    const before = [(await parseConfig(file, box.read(file))).data.hooks?.stop ?? []].flat();
    box.write(file, await withHooks(file, box.read(file), { stop: [{ command: "new" }] }));
    const text = await withHooksReplaced(file, box.read(file), (hook) =>
      hook.command ? { ...hook, once: true } : undefined,
    );
    const expected = [...before, { command: "new" }].map((hook) => (hook.command ? { ...hook, once: true } : hook));
    expect(await hookIn(file, text)).toEqual(expected);
  },
);

/** Stores trust in these texts as the first release did, which took the digest of what js-yaml alone reads. */
function trustAsFirstRelease(box, ...versions) {
  new Store(box.state).write(TRUST, box.project, {
    always: false,
    versions: versions.map((text) =>
      createHash("sha256")
        .update(JSON.stringify(load(text)))
        .digest("hex"),
    ),
    latest: { file: ".hookrun/config.yaml", text: versions.at(-1) },
    scripts: {},
  });
}

async function runWith(box, text) {
  box.write(".hookrun/config.yaml", text);
  const response = await box.fire("SessionStart");
  return [...texts(response), ...codes(response)];
}

test("trust from the first release holds, and covers no other spelling", async () => {
  const box = sandbox();
  trustAsFirstRelease(box, printing("2.50"), printing("3.10"));
  expect(await runWith(box, printing("3.100"))).toEqual(["3.10", "unapproved"]);
  expect(await runWith(box, `# A comment\n${printing("3.10")}`)).toEqual(["3.10"]);
  expect(await runWith(box, printing("2.50"))).toEqual(["2.5", "unapproved"]);
  await box.run(["trust", "--yes"]);
  expect(await runWith(box, printing("2.50"))).toEqual(["2.50"]);
  expect(await runWith(box, printing("3.10"))).toEqual(["3.10"]);
});

test.each([
  [printing("3.1"), printing("3.10")],
  ["hooks:\n  SessionStart: echo 3.1", "hooks:\n  SessionStart: ! echo 3.1"],
])("an edit that the parser alone would not see needs approval", async (approved, edited) => {
  const box = sandbox();
  trustAsFirstRelease(box, approved);
  expect(await runWith(box, edited)).toEqual(["3.1", "unapproved"]);
});
