import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {ReturnType<typeof scratch>} Scratch */

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const BIN = join(ROOT, "bin", "hookrun.cjs");

/**
 * A HOME and a project that are removed at exit, and an environment that holds nothing of the user's.
 * That matters for timing too: NODE_EXTRA_CA_CERTS alone can double Node's start-up.
 */
export function scratch() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "hookrun-")));
  foldersToRemove.push(base);
  const [home, project] = [join(base, "home"), join(base, "project")];
  for (const folder of [home, project]) mkdirSync(folder);
  const env = { HOME: home, USER: "demo", PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin` };
  /**
   * @param {string} path
   * @param {string | object} content Anything but a string is written as JSON.
   */
  const write = (path, content, mode = 0o644) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content), { mode });
  };
  return { base, home, project, state: join(home, ".local", "state", "hookrun"), env, write };
}

/** @type {string[]} */
const foldersToRemove = [];
process.on("exit", () => foldersToRemove.forEach((base) => remove(base, 5)));

/**
 * A background hook may still be logging, and the retries of `rmSync` do not list the folder again.
 * @param {string} folder
 * @param {number} retries
 */
function remove(folder, retries) {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (retries === 0) throw error;
    remove(folder, retries - 1);
  }
}
