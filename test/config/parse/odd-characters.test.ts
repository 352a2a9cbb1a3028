import { describe, expect, test } from "vitest";
import { compile } from "../../../src/config/compile/index.js";
import { bash, sandbox } from "../../support/sandbox.js";

const YAML = `hooks:
  before-tool-call:
    - matcher: Bash
      command: ./guard.sh
      critical: true
    - { guard: secret-files, ask: true }
    - answer:
        decision: deny
  my:step: echo
`;
const JSON_TEXT = `{
  "hooks": {
    "PreToolUse": [
      { "matcher": "Bash", "critical": true, "command": "a" }
    ]
  }
}`;

const meaningOf = ({ hooks }) => hooks.map((hook) => ({ ...hook, signature: undefined, definition: undefined }));

describe.each([
  ["config.yaml", YAML],
  ["config.json", JSON_TEXT],
])("in %s", (file, clean) => {
  test.each([
    ["\u00a0", "a no-break space (U+00A0)"],
    ["\u2003", "an em space (U+2003)"],
    ["\u200b", "a zero-width space (U+200B)"],
  ])("%j in place of a space, or at the edge of a word, changes nothing or is named as %s", async (odd, name) => {
    const expected = meaningOf(await compile(file, clean));
    const edges = /(?<= )(?=\S)|(?<=\w)(?=[:",]\W|\n)|(?<=:)(?=\n)/g;
    const places = [
      ...[...clean.matchAll(/ /g)].map(({ index }) => [index, index + 1]),
      ...[...clean.matchAll(edges)].map(({ index }) => [index, index]),
    ];
    const missed = [];
    for (const [start, end] of places) {
      const text = clean.slice(0, start) + odd + clean.slice(end);
      const result = await compile(file, text);
      const problems = result.problems ?? [result.problem];
      const line = text.slice(0, start).split("\n").length;
      if (problems.length === 0 && JSON.stringify(meaningOf(result)) === JSON.stringify(expected)) continue;
      if (!problems.some(({ message }) => message.includes(`Line ${line} has ${name}`)))
        missed.push([text.split("\n")[line - 1].replace(odd, "␣"), problems.map(({ message }) => message).join()]);
    }
    expect(missed).toEqual([]);
  });
});

test.each([
  ["config.yaml", YAML.replace("Bash", "“Bash”"), 3],
  ["config.yaml", YAML.replace("critical", "“critical”"), 5],
  ["config.yaml", YAML.replace("deny", "‘deny’"), 8],
  ["config.json", JSON_TEXT.replace('"PreToolUse"', "“PreToolUse”"), 3],
])("curly quotes in %s are named: case %#", async (file, text, line) => {
  const { problem, problems = [problem] } = await compile(file, text);
  expect(problems[0].message).toContain(`Line ${line} has a curly quote`);
});

test("inside a text they stay as typed", async () => {
  const box = sandbox();
  const reason = "Note:\u00a0don’t “push”\u200b,\u202fplease";
  box.global(`# a\u00a0note\nhooks:\n  PreToolUse:\n    answer:\n      decision: deny\n      reason: ${reason}\n`);
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({ reason, warnings: [] });
});

test.each([
  ["critical\u00a0: true", "matcher: Bash"],
  ["critical: true", "matcher: Bash\u200b"],
])("a critical hook with %j and %j still denies", async (critical, matcher) => {
  const box = sandbox();
  box.global(`hooks:\n  PreToolUse:\n    command: "true"\n    ${critical}\n    ${matcher}\n`);
  expect((await box.fire("PreToolUse", bash("ls"))).decision).toBe("deny");
});

test("a config that is pasted over with no-break indentation keeps its last accepted version", async () => {
  const box = sandbox();
  const clean = "hooks:\n  PreToolUse:\n    command: exit 2\n";
  box.global(clean);
  await box.fire("PreToolUse", bash("ls"));
  box.global(clean.replace(/^ +/gm, (spaces) => "\u00a0".repeat(spaces.length)));
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({
    decision: "deny",
    warnings: [{ message: expect.stringContaining("Line 2 has a no-break space") }],
  });
});

test("a hook of one key with a no-break space after its colon is not taken for a command", async () => {
  const { problem } = await compile("config.yaml", "hooks:\n  PreToolUse:\n    - guard:\u00a0destructive-commands\n");
  expect(problem.message).toContain("does not parse. Line 3 has a no-break space");
});
