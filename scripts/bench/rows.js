import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, ROOT, scratch } from "../scratch.js";

export const TRIVIAL = "cat >/dev/null";

export function payloadIn(project, name = "PreToolUse.shell", changes = {}) {
  const captured = JSON.parse(readFileSync(join(ROOT, "fixtures", "payloads", "claude-code", `${name}.json`), "utf8"));
  return JSON.stringify({ ...captured, cwd: project, ...changes });
}

export function emptyNode(name) {
  const { project, env, write } = scratch();
  write(join(project, "empty.cjs"), "");
  return {
    name,
    argv: [process.execPath, "empty.cjs"],
    cwd: project,
    env,
    input: payloadIn(project),
    check: (_, code) => code === 0,
  };
}

/** Checks a response by the statuses of its hooks, and that nothing else went wrong. */
export const hasStatuses =
  (...expected) =>
  (stdout, code) =>
    code === 0 &&
    JSON.parse(stdout)
      .hooks.map(({ status }) => status)
      .join() === expected.flat().join();

/** hookrun as people run it: a global config, a trusted workspace, a session, and the log on. */
export function hookrun(name, hooks, { event = "PreToolUse", sample, changes, args = [], setUp, check }) {
  const box = scratch();
  const { home, project, env, write } = box;
  const run = (...words) => execFileSync(process.execPath, [BIN, ...words], { cwd: project, env, stdio: "pipe" });
  write(join(home, ".config", "hookrun", "config.yaml"), "hooks:\n  session-end: 'true'\n");
  write(join(project, ".hookrun", "config.json"), { hooks: { [event]: hooks } });
  setUp?.(box, run);
  run("trust", "--yes");
  return {
    name,
    box,
    argv: [process.execPath, BIN, "fire", event, ...args],
    cwd: project,
    env,
    input: payloadIn(project, sample, changes),
    check,
  };
}

export const parallel = (count, command, more = {}) =>
  Array.from({ length: count }, () => ({ command, execution: "parallel", ...more }));
