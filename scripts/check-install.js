// Installs hookrun as users do, outside the checkout, and runs its main job, its library and its types from each install.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, scratch } from "./scratch.js";

const { base, home, project, env, write } = scratch();
const run = (program, args, cwd) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const npm = (cwd, ...args) => run("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], cwd);

// YAML, a condition, a glob and a background hook: each loads a part of the bundle that a plain call does not.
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
console.log(response.decision);`;

function checkBinary(bin, wrapper = []) {
  const [program, ...args] = [...wrapper, bin, "fire", "PreToolUse"];
  const { stdout, stderr, status } = spawnSync(program, args, { cwd: project, env, input: PAYLOAD, encoding: "utf8" });
  assert.equal(status, 2, stdout + stderr);
  const { decision, reason, warnings } = JSON.parse(stdout);
  assert.deepEqual({ decision, reason, warnings }, { decision: "deny", reason: "no", warnings: [] });
}

/** These read files that the package ships beside its bundle: the schemas, a recipe and a bridge. */
function checkShippedFiles(bin) {
  const cwd = mkdtempSync(join(base, "new-"));
  for (const line of ["init", "add destructive-commands", "test", "install pi --scope project"]) {
    const { stdout, stderr, status } = spawnSync(bin, line.split(" "), { cwd, env, encoding: "utf8" });
    assert.equal(status, 0, `${line}: ${stdout}${stderr}`);
  }
}

/** A read-only mount, because root ignores permissions. Where there are no mount namespaces, permissions have to do. */
function checkReadOnly(folder, bin) {
  if (process.platform === "linux") {
    return checkBinary(bin, [
      "unshare",
      "--map-root-user",
      "--mount",
      "sh",
      "-c",
      'mount -o bind,ro "$0" "$0" && exec "$@"',
      folder,
    ]);
  }
  run("chmod", ["-R", "a-w", folder]);
  try {
    checkBinary(bin);
  } finally {
    run("chmod", ["-R", "u+w", folder]);
  }
}

function checkLibrary(app) {
  write(join(app, "consumer.mts"), CONSUMER);
  const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules", "@types")];
  run(
    process.execPath,
    [
      join(ROOT, "node_modules", "typescript", "bin", "tsc"),
      "--strict",
      "--module",
      "nodenext",
      ...types,
      "consumer.mts",
    ],
    app,
  );
  assert.equal(execFileSync(process.execPath, ["consumer.mjs"], { cwd: app, env, encoding: "utf8" }), "deny\n");
}

function pack(source) {
  const folder = mkdtempSync(join(base, "packed-"));
  npm(folder, "pack", source);
  return join(folder, readdirSync(folder)[0]);
}

const [tarball, git] = [pack(ROOT), `git+${pathToFileURL(ROOT)}`];
// A global install from git goes by way of `npm pack`, as the README says: scripts/prepare.js has the reason.
const sources = { tarball: { global: tarball, local: tarball }, git: { global: pack(git), local: git } };
for (const [kind, source] of Object.entries(sources)) {
  const [prefix, app] = [join(base, `global ${kind}`), join(base, `app ${kind}`)];
  mkdirSync(prefix);
  npm(base, "install", "--global", "--prefix", prefix, source.global);
  checkBinary(join(prefix, "bin", "hookrun"));
  checkShippedFiles(join(prefix, "bin", "hookrun"));
  checkReadOnly(prefix, join(prefix, "bin", "hookrun"));
  console.log(`ok: global install from ${kind}, also read-only`);

  write(join(app, "package.json"), { private: true });
  npm(app, "install", "--save-dev", source.local);
  checkBinary(join(app, "node_modules", ".bin", "hookrun"));
  checkLibrary(app);
  console.log(`ok: dev dependency from ${kind}, with the library and its types`);
}
