import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isObject } from "../../src/base/json.js";
import { fireHere } from "../support/engine.js";
import { bash, sandbox } from "../support/sandbox.js";
import { relocateFixture } from "./relocate.js";

/** Each copy of a value in which one part, at any depth, has another type. */
function* spoilt(value) {
  yield Array.isArray(value) ? {} : [null];
  if (!Array.isArray(value) && !isObject(value)) return;
  for (const [key, child] of Object.entries(value))
    for (const other of spoilt(child)) yield Object.assign(structuredClone(value), { [key]: other });
}

const recordsIn = (box, area) => readdirSync(join(box.state, area)).map((name) => join(box.state, area, name));

test("a record with a wrong type at any depth is named, and the hooks run", async () => {
  const box = sandbox();
  box.global({
    hooks: {
      "user-prompt-submit": [
        { id: "first", answer: { context: "First." }, once: true, retention: "session" },
        { id: "cached", answer: { context: "Cached." }, cacheTtl: "1h", cacheKey: "cwd" },
        { id: "off", answer: { context: "Off." } },
        { id: "guard", answer: { message: "Judged." }, critical: true },
      ],
    },
  });
  await box.workspace({ hooks: { stop: "true" } });
  await box.run(["disable", "off"]);
  const fire = () => fireHere(box, "user-prompt-submit", { session_id: "s", prompt: "go" });
  await fire();
  const sound = join(box.base, "sound");
  cpSync(box.state, sound, { recursive: true });
  for (const file of ["accepted", "cache", "disabled", "sessions", "trust"].flatMap((area) => recordsIn(box, area))) {
    for (const record of spoilt(JSON.parse(box.read(file)))) {
      box.write(file, record);
      const { error, messages, warnings } = await fire();
      const told = warnings.some(({ message }) => message.includes(`${file} is damaged`));
      expect({ error, messages, told }, JSON.stringify(record)).toEqual({ messages: ["Judged."], told: true });
      rmSync(box.state, { recursive: true });
      cpSync(sound, box.state, { recursive: true });
    }
  }
}, 120_000);

test.each(["list", "doctor", "trust --yes", "disable noisy", "uninstall claude-code", "cache clear"])(
  "%s names the damaged records that it meets",
  async (command) => {
    const box = sandbox();
    relocateFixture(box.base);
    const areas = ["accepted", "trust", "disabled", "installs", "plugins", "manifests"];
    for (const file of areas.flatMap((area) => recordsIn(box, area))) {
      const record = JSON.parse(box.read(file));
      box.write(file, { ...record, data: Object.fromEntries(Object.keys(record.data).map((key) => [key, 7])) });
    }
    const { stdout, stderr } = await box.run(command.split(" "));
    expect(stdout + stderr).toMatch(/hookrun\/\w+\/\w+\.json is damaged/);
    expect(stdout + stderr).not.toContain("Internal error");
  },
);

test("every record of version 1 has the right shape", async () => {
  const box = sandbox();
  relocateFixture(box.base);
  const input = JSON.stringify({ session_id: "three", cwd: box.project, prompt: "go", ...bash("ls") });
  for (const event of ["PreToolUse", "UserPromptSubmit"]) {
    const { stdout } = await box.run(["fire", event, "--agent", "claude-code", "--entry", "project"], { input });
    expect(stdout).not.toContain("damaged");
  }
  expect((await box.run(["doctor"])).stdout).not.toContain("damaged");
});
