// Usage: node scripts/check-install.js [global-tarball] [local-tarball] [global-git] [local-git]
// Installs hookrun as users do, with the npm on PATH, and runs its main job, its library and its types from each install.
// An install from git gets the last commit, not the working tree.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, lstatSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, scratch } from "./scratch.js";

const MAX_MEGABYTES = 15;
const { base, home, project, env, write } = scratch();

/** @type {(cwd: string, program: string, ...args: string[]) => string} */
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
/** @type {(cwd: string, ...args: string[]) => string} */
const npm = (cwd, ...args) => run(cwd, "npm", ...args, "--no-audit", "--no-fund", "--loglevel=error");

// YAML, a condition, a glob and a background hook each load a part of the bundle that a plain call does not.
write(
  join(home, ".config", "hookrun", "config.yaml"),
  `hooks:
  before-tool-call:
    - { command: "true", execution: non-blocking }
    - { files: "**/.env", condition: tool_name == "Read", command: "echo no >&2; exit 2" }`,
);
const PAYLOAD = JSON.stringify({ tool_name: "Read", tool_input: { file_path: ".env" } });
const CONSUMER = `import { fire, type Answer, type Response } from "hookrun";
const response: Response = await fire("before-tool-call", ${PAYLOAD});
// @ts-expect-error The types must be real ones, not any.
export const wrong: Answer = { decision: "maybe" };
console.log(response.decision, response.reason, response.warnings.length);`;

/** @type {(program: string, ...args: string[]) => void} */
function checkFire(program, ...args) {
  const options = /** @type {const} */ ({ cwd: project, env, input: PAYLOAD, encoding: "utf8" });
  const { stdout, stderr, status } = spawnSync(program, [...args, "fire", "PreToolUse"], options);
  assert.equal(status, 2, stdout + stderr);
  const { decision, reason, warnings } = JSON.parse(stdout);
  assert.deepEqual({ decision, reason, warnings }, { decision: "deny", reason: "no", warnings: [] });
}

/**
 * These commands read files that the package ships beside its bundle: the schemas, a recipe and a bridge.
 * @param {string} bin
 */
function checkShippedFiles(bin) {
  const cwd = mkdtempSync(join(base, "new-"));
  for (const line of ["init", "add destructive-commands", "test", "install pi --scope project"]) {
    const { stdout, stderr, status } = spawnSync(bin, line.split(" "), { cwd, env, encoding: "utf8" });
    assert.equal(status, 0, `${line}: ${stdout}${stderr}`);
  }
}

/**
 * It takes a read-only mount, because root ignores permissions. Without mount namespaces, permissions have to do.
 * @param {string} folder
 * @param {string} bin
 */
function checkReadOnly(folder, bin) {
  const mount = 'mount -o bind,ro "$0" "$0" && exec "$@"';
  if (process.platform === "linux")
    return checkFire("unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder, bin);
  run(base, "chmod", "-R", "a-w", folder);
  try {
    checkFire(bin);
  } finally {
    run(base, "chmod", "-R", "u+w", folder);
  }
}

/**
 * Checks that hookrun is the only package in a `node_modules`, and is small. Returns its size in words.
 * @param {string} modules
 */
function checkSelfContained(modules) {
  const files = readdirSync(modules, { recursive: true, encoding: "utf8" }).filter((file) => !file.startsWith("."));
  const foreign = files.filter((file) => !file.startsWith("hookrun") || file.includes("node_modules"));
  assert.deepEqual(foreign, []);
  assert.ok(files.includes(join("hookrun", "dist", "THIRD-PARTY-NOTICES.txt")));
  const megabytes = files.reduce((sum, file) => sum + lstatSync(join(modules, file)).size, 0) / 1e6;
  assert.ok(megabytes < MAX_MEGABYTES, `The install takes ${megabytes} MB.`);
  return `${megabytes.toFixed(1)} MB`;
}

/**
 * Compiles and runs a program in a project that has nothing but hookrun and Node's types.
 * @param {string} app
 */
function checkLibrary(app) {
  write(join(app, "consumer.mts"), CONSUMER);
  for (const name of ["@types/node", "undici-types"])
    cpSync(join(ROOT, "node_modules", name), join(app, "node_modules", name), { recursive: true });
  const tsc = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  run(app, process.execPath, tsc, "--strict", "--module", "nodenext", "--types", "node", "consumer.mts");
  assert.equal(execFileSync(process.execPath, ["consumer.mjs"], { cwd: app, env, encoding: "utf8" }), "deny no 0\n");
}

/** @param {string[]} source */
function installGlobally(source) {
  const prefix = mkdtempSync(join(base, "global "));
  const bin = join(prefix, "bin", "hookrun");
  npm(base, "install", "--global", "--prefix", prefix, ...source);
  const size = checkSelfContained(join(prefix, "lib", "node_modules"));
  checkFire(bin);
  checkShippedFiles(bin);
  checkReadOnly(prefix, bin);
  return size;
}

/** @param {string[]} source */
function installAsDevDependency(source) {
  const app = mkdtempSync(join(base, "app "));
  write(join(app, "package.json"), { private: true });
  npm(app, "install", "--save-dev", ...source);
  const size = checkSelfContained(join(app, "node_modules"));
  checkFire(join(app, "node_modules", ".bin", "hookrun"));
  checkLibrary(app);
  return size;
}

/** The tarball is installed offline and with scripts off, because it must need neither. */
function fromTarball() {
  const folder = join(base, "packed");
  if (mkdirSync(folder, { recursive: true })) npm(folder, "pack", ROOT);
  return [join(folder, readdirSync(folder).join()), "--offline", "--ignore-scripts"];
}

const fromGit = () => [`git+${pathToFileURL(ROOT)}`];

const INSTALLS = new Map([
  ["global-tarball", () => installGlobally(fromTarball())],
  ["local-tarball", () => installAsDevDependency(fromTarball())],
  ["global-git", () => installGlobally(fromGit())],
  ["local-git", () => installAsDevDependency(fromGit())],
]);

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : INSTALLS.keys()) {
  const install = INSTALLS.get(name);
  assert.ok(install, `There is no install "${name}". The names are ${[...INSTALLS.keys()].join(", ")}.`);
  console.log(`ok: ${name} with npm ${npm(base, "--version").trim()}, ${install()}`);
}
