import { expect, test } from "vitest";
import { sandbox, texts } from "../../support/sandbox.js";

const CONFIG = "hooks:\n  sessionStart: echo own\n";

test("cosmiconfig's own settings in the current folder neither run nor redirect the search", async () => {
  const box = sandbox();
  box.write(".config/config.js", 'require("node:fs").writeFileSync("ran", "");');
  box.write("package.json", { cosmiconfig: { searchPlaces: ["other.yaml"] } });
  box.write("other.yaml", "hooks:\n  sessionStart: echo other\n");
  await box.workspace(CONFIG);
  expect(texts(await box.fire("session-start"))).toEqual(["own"]);
  expect(box.exists("ran")).toBe(false);
});

test("$import brings in no file, which trust would not cover", async () => {
  const box = sandbox();
  box.write(".hookrun/other.yaml", "hooks:\n  sessionStart: echo other\n");
  await box.workspace(`$import: other.yaml\n${CONFIG}`);
  expect(texts(await box.fire("session-start"))).toEqual(["own"]);
  expect((await box.json(["validate"])).problems).toMatchObject([{ message: expect.stringContaining('"$import"') }]);
});

test.each([
  ["package.yaml", CONFIG, ["own"]],
  ["hooks.js", CONFIG, ["own"]],
  ["no-extension", CONFIG, ["own"]],
  ["blank.yaml", " \n", []],
])("--config %s is read as data", async (name, text, context) => {
  const box = sandbox();
  box.write(name, text);
  const response = await box.fire("session-start", {}, { args: ["--config", name] });
  expect([texts(response), response.warnings, response.exitCode]).toEqual([context, [], 0]);
});
