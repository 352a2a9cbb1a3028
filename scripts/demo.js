// Fires two of Claude Code's payloads through the hooks of examples/demo, in a scratch HOME.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { payloadIn } from "./bench/rows.js";
import { BIN, ROOT, scratch } from "./scratch.js";

const { home, project, env } = scratch();
cpSync(join(ROOT, "examples", "demo", "global"), join(home, ".config", "hookrun"), { recursive: true });
cpSync(join(ROOT, "examples", "demo", "project"), project, { recursive: true });
execFileSync(process.execPath, [BIN, "trust", "--yes"], { cwd: project, env });

/**
 * @param {string} event
 * @param {string} title
 * @param {string} input
 */
function fire(event, title, input) {
  console.log(`\n# ${title}\n$ hookrun fire ${event} --verbose`);
  const { status } = spawnSync(process.execPath, [BIN, "fire", event, "--verbose"], {
    cwd: project,
    env,
    input,
    stdio: ["pipe", "inherit", "inherit"],
  });
  console.log(`exit code ${status}`);
}

fire(
  "PreToolUse",
  "A guard denies.",
  payloadIn(project, "PreToolUse.shell", { tool_input: { command: "git push --force" } }),
);
fire(
  "UserPromptSubmit",
  "A memory hook hangs; the other context arrives, in order.",
  payloadIn(project, "UserPromptSubmit"),
);

const audit = join(project, "audit.log");
for (let waited = 0; waited < 20_000 && !(existsSync(audit) && readFileSync(audit).length > 0); waited += 50)
  await sleep(50);
console.log(`\n# The background hook finished afterwards.\n$ cat audit.log\n${readFileSync(audit, "utf8")}`);
// The supervisor logs the outcome, and must not find the scratch folder half removed.
await sleep(300);
