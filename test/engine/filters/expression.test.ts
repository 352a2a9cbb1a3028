import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "../../../src/base/json.js";
import { regExpOf } from "../../../src/base/regexp.js";
import { evaluate } from "../../../src/engine/filters/expression.js";
import { bash, sandbox } from "../../support/sandbox.js";

const raw = String.raw;
const denying = (filter) => ({ hooks: { PreToolUse: { ...filter, answer: { decision: "deny", reason: "no" } } } });

test.each([
  ["git[[:space:]]+push", "git \tpush", "git:push"],
  ["^[^[:alpha:]_]+$", "12-", "1a"],
  ["^[[:punct:][:digit:]]+$", "[1]{/`", "a"],
  [raw`\Agit\z`, "git", "Agitz"],
  [raw`(?m)\Ab$`, "b\nc", "a\nb"],
  [raw`^\p{L}+\-\pN\ {$`, "été-1 {", "p{L}"],
  [raw`^[\w-.\p{Greek}]+\P{L}\p{^L}$`, "α-a.11", "я11"],
  [raw`\x{1F600}`, "😀", "x"],
  ["(?i)drop table", "DROP Table", "drop"],
  ["^(?is)a.b", "A\nB", "xa b"],
  [raw`\Qa.b(\E+`, "a.b((", "axb("],
  ["(?P<verb>rm) ", "rm x", "rmdir"],
  ["^[]a]+$", "]a", "b"],
  ["^[^]a]$", "b", "]"],
  [raw`a[^]*b[cd]`, "a\nbc", "ab"],
  [raw`(?<!no-)(a)\1(?!b)\\p`, raw`aa\p`, raw`no-aa\p`],
  [raw`\$\{x}a{2}[[]`, "${x}aa[", "${x}a["],
])("the pattern %s means what it does in RE2 or JavaScript", (pattern, matching, other) => {
  expect([matching, other].map((text) => regExpOf(pattern).test(text))).toEqual([true, false]);
});

test("a pattern in JavaScript's syntax matches what JavaScript matches", () => {
  const parts = raw`a b . \. \- \d \w [ab] [^a] [\w-.] [a\-c] [\]] [+-\/] ( ) (?: (?= | * + ? {2} { } ^ $ \b \\ \/`;
  const textOf = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((each) => each.join(""));
  const property = fc.property(textOf(parts.split(" ")), textOf([..."abc.-1]{}\\/,"]), (pattern, text) => {
    let native;
    try {
      native = new RegExp(pattern);
    } catch {
      fc.pre(false);
    }
    expect(regExpOf(pattern).exec(text)?.[0]).toBe(native.exec(text)?.[0]);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

const INPUT = JSON.parse(`{
  "constructor": { "constructor": null }, "__proto__": 1, "size": 2, "a-b": true, "n": 3, "half": 0.5, "none": null,
  "huge": 1234567890123456789, "mixed": [1, "a", null, { "constructor": 1 }], "pair": [1, 2], "empty": [], "s": "abcd"
}`);

test.each([
  't["__proto__"] == 1 && t.size == 2 && t["a-b"] && t["constructor"]["constructor"] == null',
  '"constructor" in t && !("toString" in t) && !has(t.valueOf) && size(t) == 12',
  "t.n + 1 > 2 && 1 - t.n == -2 && t.n * 2 == 6 && t.n / 2 == 1.5 && t.n % 2 == 1 && t.n % t.size == 1",
  "size(t.s) + t.n == 7 && 7 / 2 == 3 && t.n + 1u == 4u && t.half + 0.5 == 1.0",
  "t.n in [1, 3] && !(t.none in [1]) && 2 in t.pair && 'a' in t.mixed && null in t.mixed && t.n in {3: 1}",
  "t.pair == [1, 2] && t.pair != [1, 3] && t.pair + ['a'] == [1, 2, 'a'] && t.mixed[3] != {'a': 1}",
  "t.huge == 1234567890123456789 && t.huge * 1000 > 1 && t.pair[t.size - 1] == 2",
  "!has(t.none.a) && !has(t.s.a) && has(t.none) && t.none.?a.orValue(1) == 1 && t.?none.?a.orValue(1) == 1",
  "t.s.substring(t.size, t.n) == 'c' && t.empty.join(',') == '' && string(t.n) == '3'",
  "t.pair.map(x, x + 1) == [2, 3] && t.pair.filter(x, x % 2 == 0) == [2] && t.mixed.exists(x, x == 'a')",
  "cel.bind(x, t.n + 1, x == 4) && t.pair.exists_one(x, x in [1]) && type(t.s) == string",
  "timestamp('2020-01-01T00:00:00Z') + duration('1h') == timestamp('2020-01-01T01:00:00Z') && b'a' == b'a'",
])("%s holds", (condition) => expect(evaluate(condition, { t: INPUT })).toBe(true));

test("comparisons and cache keys work on any JSON", () => {
  const key = fc.constantFrom("constructor", "__proto__", "prototype", "size", "toString", "op", "a b", "0", "");
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, 2, 1.5, 1e300, 2 ** 63, "", "1"),
      fc.array(tie("json"), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie("json")), { maxLength: 3 }).map(Object.fromEntries),
    ),
  }));
  const property = fc.property(json, json, key, (a, b, name) => {
    const valueOf = (source) => evaluate(source, { a, b, name, list: [a, b], map: { [name]: a } });
    expect(valueOf("a == b")).toBe(isDeepStrictEqual(a, b));
    expect(valueOf("a in [1, 2]")).toBe(a === 1 || a === 2);
    expect(valueOf("b in [a, b] && [a, 1] == [a, 1.0] && a != [a] && !has(a.other)")).toBe(true);
    expect(valueOf("a.?other.orValue(7) == 7")).toBe(true);
    if (typeof a === "number") expect(valueOf("[a + 1, a % 2]")).toEqual([a + 1, a % 2]);
    const cacheKey = evaluate("[m[name], m[?name], a]", { a, name, m: { [name]: b } });
    expect(canonicalJson(cacheKey)).toBe(canonicalJson([b, b, a]));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  { condition: raw`tool_input.command.matches(r'(?i)\Agit[[:space:]]+\p{L}+\z') && tool_input.n % 2 == 1` },
  { matcher: "^[[:upper:]]ash" },
])("%j denies through the binary", async (filter) => {
  const box = sandbox();
  box.global(denying(filter));
  const payload = { ...bash(""), tool_input: { command: "Git  push", constructor: "x", n: 3 } };
  expect(await box.fire("PreToolUse", payload)).toMatchObject({ decision: "deny", reason: "no", warnings: [] });
});

test.each([
  [raw`prompt.matches('\Agit')`, "raw string"],
  [raw`prompt.matches('\bgit')`, "backspace"],
  ["prompt.matches('a(?i)b')", "Start the pattern with (?i)"],
  ["prompt.matches('a[:space:]')", "Write [[:space:]]"],
  [raw`prompt.matches(r'a\Z')`, raw`Write \z`],
  ["tool_input.dry-run == true", 'tool_input["dry-run"]'],
  ["has(tool_input['a-b'])", '"a-name" in tool_input'],
  ["prompt in {'constructor': 1}", "Use a list"],
  ["size(prompt) * 1.5 > 2.0", "double()"],
])("validate refuses %s, with the fix", async (condition, fix) => {
  const box = sandbox();
  box.global(denying({ condition }));
  const { problems } = await box.json(["validate"]);
  expect(problems).toContainEqual(
    expect.objectContaining({ severity: "error", message: expect.stringContaining(fix) }),
  );
});
