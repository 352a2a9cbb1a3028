import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { configOf, ownHooks, settingsOf } from "./support.js";

const GUARDS = ["destructive-commands", "secret-files", "self-protection", "redact-secrets"];
const guardsIn = (text) => text.match(/(?<=guard: ).*/g).sort();

test.each([
  ["the global config", ["--global"], () => {}],
  ["a workspace", [], () => {}],
  ["a home with no usable state folder", ["--global"], (box) => box.write(box.state, "")],
  ["a home with an abandoned lock", ["--global"], (box) => box.shell(`mkdir -p '${box.state}/edits/holder.lock'`)],
])("recipes added at once to %s are all in force", async (_, flags, prepare) => {
  const box = sandbox();
  await prepare(box);
  const results = await Promise.all(
    GUARDS.map((name) => box.json(["add", name, ...flags], { env: { TMPDIR: box.bin } })),
  );
  expect(results.map(({ in_force }) => in_force)).toEqual([true, true, true, true]);
  expect(guardsIn(box.read(results[0].file))).toEqual(GUARDS.toSorted());
});

test("different commands at once lose nothing and double nothing", async () => {
  const box = sandbox();
  const original = box.read(box.write(settingsOf(box), ownHooks("echo mine")));
  const lines = [
    "import claude-code --move",
    "import claude-code --move",
    "install claude-code",
    "init -g",
    "add -g secret-files",
  ];
  const results = await Promise.all(lines.map((line) => box.run(line.split(" "))));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0, 0]);
  expect(box.read(configOf(box)).match(/echo mine|guard: secret-files/g)).toHaveLength(2);
  expect(JSON.parse(box.read(settingsOf(box))).hooks.Stop).toMatchObject([
    { hooks: [{ command: expect.stringContaining("fire Stop") }] },
  ]);
  expect(JSON.parse(box.read(`${settingsOf(box)}.before-hookrun`)).hooks.Stop[0]).toEqual(
    JSON.parse(original).hooks.Stop[0],
  );
  expect(box.exists(join(box.home, ".claude/settings.json.before-hookrun-2"))).toBe(false);
});
