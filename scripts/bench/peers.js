import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "../scratch.js";
import { payloadIn, TRIVIAL } from "./rows.js";
/** @import { Check, Row } from "./measure.js" */

export const PEERS = ["lefthook@2.3.3", "cc-safety-net@2.4.5"];

const prefix = join(ROOT, "node_modules", ".cache", "peers", PEERS.join("+"));
const modules = join(prefix, "node_modules");

/** Not dev dependencies: lefthook's install script would put its own git hooks into this repository. */
export function installPeers() {
  if (existsSync(join(modules, ".package-lock.json"))) return;
  execFileSync("npm", ["install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", ...PEERS], {
    stdio: [0, 2, 2],
  });
}

/**
 * lefthook gives stdin to one job at a time only, so it is compared on a single hook.
 * @param {string} name
 * @param {boolean} native
 * @returns {Row}
 */
export function lefthook(name, native) {
  const { project, env, write } = scratch();
  execFileSync("git", ["init", "-q"], { cwd: project, env });
  write(join(project, "lefthook.json"), { PreToolUse: { commands: { trivial: { run: TRIVIAL, use_stdin: true } } } });
  /** @type {Row["argv"]} */
  const program = native
    ? [join(modules, `lefthook-${process.platform}-${process.arch}`, "bin", "lefthook")]
    : [process.execPath, join(modules, "lefthook", "bin", "index.js")];
  /** @type {Check} */
  const check = (stdout, code) => code === 0 && /✔.*trivial|✓.*trivial/.test(stdout);
  return {
    name,
    argv: [...program, "run", "PreToolUse", "--no-auto-install", "--no-tty"],
    cwd: project,
    env,
    input: payloadIn(project),
    check,
  };
}

/**
 * @param {string} name
 * @param {object} changes
 * @param {Check} check
 * @returns {Row}
 */
export function safetyNet(name, changes, check) {
  const { project, env } = scratch();
  /** @type {Row["argv"]} */
  const argv = [
    process.execPath,
    join(modules, "cc-safety-net", "dist", "bin", "cc-safety-net.js"),
    "hook",
    "--coding-cli",
  ];
  return { name, argv, cwd: project, env, input: payloadIn(project, undefined, changes), check };
}
