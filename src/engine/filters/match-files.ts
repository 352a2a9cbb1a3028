import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";
import { listMatches } from "../../config/patterns.js";
import { alwaysAllows, type Hook } from "../../protocol/hook.js";
import { filePathOf, type Payload } from "../../protocol/payload.js";

/** No system opens a longer path, and resolving one link by link would take quadratic time. */
const MAX_PATH_CHARS = 4096;

/** Whether the file of a tool call matches globs from the workspace root, as written or through its links. */
export function matchesFiles(globs: readonly string[], hook: Hook, payload: Payload): boolean {
  const written = filePathOf(payload);
  if (written === undefined) return false;
  const expand = (text: string) => text.replace(/^~(?=\/)/, () => payload.context.user.home);
  const root = realPath(hook.filesRoot ?? hook.root);
  const path = resolve(payload.cwd, expand(written));
  return spellingsOf(path, root, hook).some((file) => {
    const fromRoot = file.startsWith(root + sep) ? relative(root, file) : file;
    // The usual file systems of macOS and Windows ignore case.
    const options = { dot: true, nocase: process.platform !== "linux", windows: process.platform === "win32" };
    return listMatches(globs, (glob) =>
      picomatch.isMatch(isAbsolute(expand(glob)) ? file : fromRoot, expand(glob).replace(/\/$/, "/**"), options),
    );
  });
}

/**
 * The forms of a path that globs are tested against. A hook that always allows gets only the fully resolved one, so
 * that a link cannot extend its approval to another file.
 */
function spellingsOf(path: string, root: string, hook: Hook): string[] {
  if (path.length > MAX_PATH_CHARS) return [path];
  if (alwaysAllows(hook)) return [realPath(path)];
  return [
    join(realPath(dirname(path)), basename(path)),
    realPath(path),
    ...(path.startsWith(root + sep) ? [path] : []),
  ];
}

/** Resolves the links of as much of a path as exists. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}
