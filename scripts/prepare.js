// Installs the build tools if they are missing, then builds what is out of date.
// They are missing on a fresh clone, and under a global install from git, which runs this without dev dependencies.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
/**
 * Stdout belongs to the caller, because `npm pack --json` is parsed.
 * @type {import("node:child_process").ExecSyncOptions}
 */
const options = { cwd: root, stdio: ["ignore", 2, 2] };

if (!existsSync(join(root, "node_modules", "rolldown"))) {
  execSync(
    "npm ci --include=dev --ignore-scripts --global=false --location=project --prefix=. --dry-run=false",
    options,
  );
}
execFileSync(process.execPath, ["scripts/build.js"], options);
mendGlobalInstallFromGit();

/**
 * `npm install --global GIT_URL` runs this script twice in a temporary clone. The inner run is part of an `npm install`
 * that inherits `--global`, and so links the global package to the clone. npm then unpacks the package through that
 * link, and deletes the clone: https://github.com/npm/cli/issues/6984. So the inner run leaves a marker, and the outer
 * run, which comes just before the unpacking, puts an empty folder in the link's place.
 */
function mendGlobalInstallFromGit() {
  const { _PACOTE_NO_PREPARE_: isInnerRun, npm_config_global: global, npm_config_global_prefix: prefix } = process.env;
  const isGlobal = global === "true" || process.env.npm_config_location === "global";
  const marker = join(root, "node_modules", ".linked-by-global-install");
  if (isInnerRun && isGlobal) return writeFileSync(marker, "");
  if (!existsSync(marker) || !prefix) return;
  rmSync(marker);
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "hookrun");
  const isLinkToThisClone =
    existsSync(installed) && lstatSync(installed).isSymbolicLink() && realpathSync(installed) === realpathSync(root);
  if (!isLinkToThisClone) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
