import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { currentPage, PAGE } from "../../../scripts/agents-doc.js";
import { sandbox } from "../../support/sandbox.js";

/** Each finding that is not `ok`, as one line. */
async function problems(box, ...agents) {
  const { stdout, exitCode } = await box.run(["doctor", ...agents, "--json"]);
  const found = JSON.parse(stdout).findings.filter(({ level }) => level !== "ok");
  expect(exitCode).toBe(found.some(({ level }) => level === "error") ? 1 : 0);
  return found.map(({ level, subject, message, fix = "" }) => `${level} ${subject}: ${message} ${fix}`.trim());
}

test("an install is missing, then sound, then out of date, then switched off", async () => {
  const box = sandbox();
  const file = join(box.home, ".claude/settings.json");
  box.global({ hooks: { PreToolUse: ["[[ -d . ]]", "cd . && true"] } });
  expect(await problems(box, "claude-code")).toEqual([expect.stringContaining("`hookrun install claude-code`")]);
  await box.run(["install", "claude-code"]);
  expect(await problems(box, "claude-code")).toEqual([]);
  box.write(file, box.read(file).replaceAll("hookrun.cjs", "elsewhere.cjs"));
  expect(await problems(box, "claude-code")).toEqual([expect.stringMatching(/out of date.*hookrun install/)]);
  await box.run(["install", "claude-code"]);
  box.write(file, { ...JSON.parse(box.read(file)), disableAllHooks: true });
  expect(await problems(box, "claude-code")).toEqual([expect.stringContaining("Remove disableAllHooks")]);
});

test("it names hooks that cannot start or never run, and runs none", async () => {
  const box = sandbox();
  box.global({
    hooks: {
      Stop: [
        { id: "lost", command: "no-such-tool --check" },
        "touch ran",
        { id: "slip", command: "true", hosts: "gemeni" },
      ],
      PreToolUse: { id: "reader", matcher: "Read", command: "true" },
      notification: [
        { id: "bell", command: "true" },
        { command: "true", hosts: "!codex" },
      ],
    },
  });
  await box.run(["install", "codex"]);
  expect(await problems(box, "codex")).toEqual([
    expect.stringMatching(/^warning hooks: .*"slip".* Write gemini\.$/),
    expect.stringMatching(/^error hooks: Hook "lost" cannot start: no-such-tool was not found/),
    expect.stringMatching(/^error codex: Codex has not approved/),
    expect.stringMatching(/^warning codex: Hook "reader" never runs in Codex, which has no Read tool/),
    expect.stringMatching(/^warning codex: Hook "bell" never runs in Codex, which has no notification event/),
  ]);
  expect(box.exists("ran")).toBe(false);
});

test("it reports an untrusted workspace, and a script that changed after approval", async () => {
  const box = sandbox();
  await box.run(["install", "qwen"]);
  box.write("guard.sh", "#!/bin/sh\n");
  box.write(".hookrun/config.json", { hooks: { PreToolUse: "./guard.sh" } });
  expect(await problems(box, "qwen")).toEqual([expect.stringMatching(/^error trust: .*not trusted.*hookrun trust/)]);
  await box.run(["trust", "--yes"]);
  expect(await problems(box, "qwen")).toEqual([]);
  box.write("guard.sh", "#!/bin/sh\ntrue\n");
  expect(await problems(box, "qwen")).toEqual([expect.stringMatching(/^error trust: .*changed.*hookrun trust/)]);
});

test("docs/agents.md shows the abilities as they are; `node scripts/agents-doc.js` updates it", async () => {
  const { agents } = JSON.parse((await sandbox().run(["agents", "--json"])).stdout);
  expect(readFileSync(PAGE, "utf8")).toBe(await currentPage(agents));
});

test("it names a misnamed config, a guard that is switched off, and a script without its ./", async () => {
  const box = sandbox();
  box.write(".hookrun/config.yaml.txt", "hooks: {}");
  box.write("check.sh", "#!/bin/sh\n");
  box.global({ hooks: { PreToolUse: [{ id: "guard", command: "true", critical: true }, "check.sh"] } });
  await box.run(["install", "claude-code"]);
  await box.run(["disable", "guard", "--yes"]);
  expect(await problems(box, "claude-code")).toEqual([
    expect.stringContaining("config.yaml.txt is not read"),
    expect.stringContaining("hookrun enable guard"),
    expect.stringContaining("Write ./check.sh."),
  ]);
});
