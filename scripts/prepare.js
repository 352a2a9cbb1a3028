// Installs the build tools if they are missing, then builds what is out of date.
// They are missing on a fresh clone, and under a global install from git, which runs this without dev dependencies.
import { execFileSync, execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
// Stdout belongs to the caller: `npm pack --json` is parsed.
const options = { cwd: root, stdio: ["ignore", 2, 2] };

// npm 11 would leave a link to its temporary clone, and then delete the clone: https://github.com/npm/cli/issues/6984
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: global, npm_config_install_links: copies } = process.env;
if (fromGit && global === "true" && copies !== "true") {
  console.error('npm cannot install this globally from git. Run: npm install --global "./$(npm pack -s GIT_URL)"');
  process.exit(1);
}

if (!existsSync(join(root, "node_modules", "rolldown"))) {
  execSync(
    "npm ci --include=dev --ignore-scripts --global=false --location=project --prefix=. --dry-run=false",
    options,
  );
}
execFileSync(process.execPath, ["scripts/build.js"], options);
