import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PayloadReader } from "../../src/protocol/payload-reader.js";
import { BIN, NODE, bash, sandbox } from "../support/sandbox.js";

const GUARD = { hooks: { PreToolUse: { id: "guard", command: "cat >/dev/null", critical: true } } };
const emptyObjects = (count) => `[${"{},".repeat(count)}{}]`;
const withField = (field, more = {}) => `{${field},${JSON.stringify({ ...bash("ls"), ...more }).slice(1)}`;

test("a payload that is cut off gives its own cwd or none, however it is split", () => {
  const property = fc.property(fc.jsonValue(), fc.string(), fc.nat(), fc.nat(9), (value, cwd, cut, step) => {
    const bytes = Buffer.from(JSON.stringify({ value, inner: { cwd: 1 }, text: '","cwd":"', cwd }));
    for (const length of [cut % bytes.length, bytes.length - 1]) {
      const reader = new PayloadReader();
      for (let at = 0; at < length; at += step + 1) reader.push(bytes.subarray(at, Math.min(length, at + step + 1)));
      expect(reader.fields.cwd).toBe(length === bytes.length - 1 ? cwd : undefined);
    }
  });
  fc.assert(property, { seed: 1 });
});

describe("the guards of a refused payload's cwd deny", () => {
  test.each([
    ["nested 201 deep", () => `"a":${"[".repeat(201)}${"]".repeat(201)}`, "200 deep"],
    ["over 64 MiB", () => `"a":"${"x".repeat(65 * 2 ** 20)}"`, "64 MiB"],
    ["with too many objects", () => `"a":${emptyObjects(3e6)}`, "3,000,000 objects"],
    ["with too many keys", () => `"a":{${'"k":1,'.repeat(1_001_000)}"k":1}`, "1,000,000 keys"],
    ["with a wrongly typed field", () => '"session_id":[]', "session_id"],
    ["that is not JSON", () => '"a":tru', "not JSON"],
  ])("%s", async (_, field, cause) => {
    const box = sandbox();
    await box.workspace(GUARD);
    const input = withField(field(), { cwd: box.project });
    const denial = { decision: "deny", reason: expect.stringContaining(cause) };
    expect(await box.fire("PreToolUse", input, { cwd: box.home })).toMatchObject(denial);
    const file = box.write("payload.json", input);
    expect(await box.fire("PreToolUse", "", { cwd: box.home, args: ["--payload", file] })).toMatchObject(denial);
    const { stdout } = await box.run(["fire", "PreToolUse", "--agent", "claude-code"], { cwd: box.home, input });
    expect(stdout).toContain('"deny"');
  });

  test("where an agent names the folder in its own way", async () => {
    const box = sandbox();
    await box.workspace(GUARD);
    const input = withField('"a":tru', { workspace_roots: [box.project] });
    const { stdout } = await box.run(["fire", "preToolUse", "--agent", "cursor"], { cwd: box.home, input });
    expect(stdout).toContain('"deny"');
  });

  test("and so do those of hookrun's own folder", async () => {
    const box = sandbox();
    await box.workspace(GUARD);
    expect((await box.fire("PreToolUse", { version: 2, cwd: box.home })).decision).toBe("deny");
  });
});

test("a payload that there is no time to parse is refused, and served with no deadline", async () => {
  const box = sandbox();
  const input = withField(`"a":${emptyObjects(5e5)}`);
  box.global(GUARD);
  expect((await box.fire("PreToolUse", input)).exitCode).toBe(0);
  const reader = new PayloadReader();
  reader.push(Buffer.from(input));
  expect(() => reader.value(100)).toThrow("2,500,000 values for each second");
  box.global({ ...GUARD, hookSettings: { deadline: "100ms" } });
  expect((await box.fire("PreToolUse", input)).error.message).toMatch(/before the deadline|within 100 ms/);
});

test("the config's deadline ends the wait for a payload that trickles in", async () => {
  const box = sandbox();
  box.global({ ...GUARD, hookSettings: { deadline: "600ms" } });
  const { child, ended } = box.start(NODE, [BIN, "fire", "PreToolUse"]);
  child.stdin.write('{"a":"');
  const trickle = setInterval(() => child.stdin.write("x"), 50);
  const { stdout } = await ended.finally(() => clearInterval(trickle));
  expect(JSON.parse(stdout)).toMatchObject({ decision: "deny", reason: expect.stringContaining("within 600 ms") });
});
