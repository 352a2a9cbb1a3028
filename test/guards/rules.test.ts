import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { RULES } from "../../src/guards/index.js";
import { firstBrokenRule } from "../../src/guards/judge.js";
import { redact, REDACTIONS } from "../../src/guards/redact-secrets.js";
import { readIn } from "../shell/support.js";
import { ROOT, sandbox } from "../support/sandbox.js";

/** Returns a function that gives the id of the first of some rules that a command breaks. */
function judgeBy(rules) {
  const box = sandbox();
  box.write(".git/HEAD", "ref: refs/heads/topic\n");
  const { project, home } = box;
  const env = { ...box.env, SECRET_FILES: "config/listed.yaml" };
  return (command) =>
    firstBrokenRule(rules, [], { reading: readIn(box, command), project, cwd: project, home, env })?.id;
}

describe.each([...RULES])("%s", (name, rules) => {
  test.each(rules)("the examples of $id", ({ id, examples }) => {
    const judge = judgeBy(rules);
    expect(examples.match.map(judge)).toEqual(examples.match.map(() => id));
    expect(examples.pass.filter(judge)).toEqual([]);
    expect(examples.match.length * examples.pass.length).toBeGreaterThan(0);
  });

  test("the labelled commands", () => {
    const judge = judgeBy(rules);
    const { deny, none } = load(readFileSync(join(ROOT, "fixtures", "commands", `${name}.yaml`), "utf8"));
    expect(deny.filter((command) => !judge(command))).toEqual([]);
    expect(none.filter(judge)).toEqual([]);
  });
});

test.each(REDACTIONS)("the examples of the redaction $id", (rule) => {
  for (const text of rule.examples.match) expect(redact(text, [rule]).overrides.tool_response).toContain("[REDACTED]");
  for (const text of rule.examples.pass) expect(redact(text, REDACTIONS)).toEqual({});
});

test("the manual lists every rule", () => {
  const manual = readFileSync(join(ROOT, "docs", "guards.md"), "utf8");
  const ids = [...[...RULES.values()].flat(), ...REDACTIONS].map(({ id }) => id);
  expect(ids.filter((id) => !manual.includes(`\`${id}\``))).toEqual([]);
});
