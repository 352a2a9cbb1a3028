import { expect, test } from "vitest";
import { sandbox, texts } from "../../support/sandbox.js";
import { prompt } from "../../support/session.js";

const MODULE = `export default (api: any): void => api.on("user-prompt-submit", () => "typed");`;

function withModule(file, entry = {}) {
  const box = sandbox();
  box.global({ plugins: { entries: { team: { path: box.write(file, MODULE), ...entry } } } });
  return box;
}

test("validate accepts a TypeScript module only where it runs", async () => {
  const box = withModule("team.mts");
  const runs = texts(await prompt(box)).includes("typed");
  const error = { severity: "error", message: expect.stringMatching(/cannot run here.*Node 22\.18/) };
  expect((await box.json(["validate"])).problems).toMatchObject(runs ? [] : [error]);
});

test("under node_modules, validate, doctor and the failure say to compile it", async () => {
  const box = withModule("node_modules/team/index.ts");
  expect(await box.run(["validate"])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("Compile") });
  expect(JSON.stringify(await box.json(["doctor"]))).toContain("no Node runs TypeScript under node_modules");
  expect((await prompt(box)).warnings[0].message).toContain("Compile it to JavaScript");
});

test.each([{ enabled: false }, { env: { NODE_OPTIONS: "--import tsx" } }])(
  "nothing is said of one with %j",
  async (entry) => {
    expect((await withModule("node_modules/team/index.ts", entry).json(["validate"])).problems).toEqual([]);
  },
);
