import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, ROOT, scratch } from "../scratch.js";

export const TRIVIAL = "cat >/dev/null";

export function payloadIn(project, name = "PreToolUse.shell", changes = {}) {
  const captured = JSON.parse(readFileSync(join(ROOT, "fixtures", "payloads", "claude-code", `${name}.json`), "utf8"));
  return JSON.stringify({ ...captured, cwd: project, ...changes });
}

export function emptyNode() {
  const { project, env, write } = scratch();
  write(join(project, "empty.cjs"), "");
  return {
    name: "empty Node script",
    argv: [process.execPath, "empty.cjs"],
    cwd: project,
    env,
    input: payloadIn(project),
    check: (_, code) => code === 0,
  };
}

/** hookrun as people run it: a global config, a trusted workspace, a session, and the log on. */
export function hookrun(name, hooks, { event = "PreToolUse", sample, changes, args = [], files = {}, check } = {}) {
  const box = scratch();
  const { home, project, env, write } = box;
  write(join(home, ".config", "hookrun", "config.yaml"), "hooks:\n  session-end: 'true'\n");
  write(join(project, ".hookrun", "config.json"), { hooks: { [event]: hooks } });
  for (const [path, content] of Object.entries(files)) write(join(project, path), content, 0o755);
  execFileSync(process.execPath, [BIN, "trust", "--yes"], { cwd: project, env });
  const ranAll = (stdout) =>
    JSON.parse(stdout).hooks.every(({ status }) => status === "ok" || name.includes("no matching"));
  return {
    name,
    box,
    argv: [process.execPath, BIN, "fire", event, ...args],
    cwd: project,
    env,
    input: payloadIn(project, sample, changes),
    check: check ?? ranAll,
  };
}

export const parallel = (count, command, more = {}) =>
  Array.from({ length: count }, () => ({ command, execution: "parallel", ...more }));
