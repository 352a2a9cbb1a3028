import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, ROOT, scratch } from "../scratch.js";
/** @import { Entries, HookConfig } from "../../src/generated/config.js" */
/** @import { HookReport, Response } from "../../src/generated/response.js" */
/** @import { Scratch } from "../scratch.js" */
/** @import { Check, Row } from "./measure.js" */

/**
 * @typedef {object} RowOptions
 * @property {string} [event]
 * @property {string} [sample] This names the captured payload of Claude Code's to send.
 * @property {object} [changes] These fields replace the sample's.
 * @property {string[]} [args]
 * @property {(box: Scratch, runHookrun: (...args: string[]) => void) => void} [setUp]
 * @property {Check} check
 */

export const GUARDS = /** @type {const} */ (["destructive-commands", "secret-files", "self-protection"]);
export const TRIVIAL = "cat >/dev/null";

/** @param {string} project */
export function payloadIn(project, name = "PreToolUse.shell", changes = {}) {
  const captured = JSON.parse(readFileSync(join(ROOT, "fixtures", "payloads", "claude-code", `${name}.json`), "utf8"));
  return JSON.stringify({ ...captured, cwd: project, ...changes });
}

/**
 * @param {string} name
 * @returns {Row}
 */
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

/**
 * Checks a response by the statuses of its hooks, and that nothing else went wrong.
 * @param {(HookReport["status"] | HookReport["status"][])[]} expected
 * @returns {Check}
 */
export const hasStatuses =
  (...expected) =>
  (stdout, code) => {
    if (code !== 0) return false;
    /** @type {Response} */
    const { hooks } = JSON.parse(stdout);
    return hooks.map(({ status }) => status).join() === expected.flat().join();
  };

/**
 * hookrun as people run it: a global config, a trusted workspace, a session, and the log on.
 * @param {string} name
 * @param {Entries} hooks
 * @param {RowOptions} options
 * @returns {Row & { input: string }}
 */
export function hookrun(name, hooks, { event = "PreToolUse", sample, changes, args = [], setUp, check }) {
  const box = scratch();
  const { home, project, env, write } = box;
  /** @param {string[]} words */
  const run = (...words) => execFileSync(process.execPath, [BIN, ...words], { cwd: project, env, stdio: "pipe" });
  write(join(home, ".config", "hookrun", "config.yaml"), "hooks:\n  session-end: 'true'\n");
  write(join(project, ".hookrun", "config.json"), { hooks: { [event]: hooks } });
  setUp?.(box, run);
  run("trust", "--yes");
  return {
    name,
    argv: [process.execPath, BIN, "fire", event, ...args],
    cwd: project,
    env,
    input: payloadIn(project, sample, changes),
    check,
  };
}

/**
 * @param {number} count
 * @param {string} command
 * @param {HookConfig} [more]
 * @returns {HookConfig[]}
 */
export const parallel = (count, command, more = {}) =>
  Array.from({ length: count }, () => ({ command, execution: "parallel", ...more }));

/** @type {Check} */
export const hasNoOpinion = (stdout, code) => code === 0 && /^(\{\})?\s*$/.test(stdout);
/** @type {Check} */
export const denies = (stdout) => /"permissionDecision":\s*"deny"/.test(stdout);
export const ORDINARY = { tool_input: { command: "git status && npm test" } };
