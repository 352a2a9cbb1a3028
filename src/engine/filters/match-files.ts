import { isAbsolute, resolve, sep } from "node:path";
import { compileGlobList } from "../../paths/glob-list.js";
import { landingsOf, realPath, spellingsOf } from "../../paths/links.js";
import { PlacedGlobs } from "../../paths/placed-globs.js";
import { alwaysAllows, type Hook } from "../../protocol/hook.js";
import { filePathOf, type Payload } from "../../protocol/payload.js";

/** Paths should be given as the tool wrote them, because normalising loses the meaning of `..` after a link. */
export interface PathFilter {
  matches(absolute: string): boolean;
  /** Whether the fixed leading part of a glob, such as `dist` of `dist/**`, is this folder or lies inside it. */
  matchesInside(absoluteFolder: string): boolean;
}

/** Whether the file of a tool call matches the globs. */
export function matchesFiles(globs: readonly string[], hook: Hook, payload: Payload): boolean {
  const written = filePathOf(payload)?.replace(/^~(?=\/)/, () => payload.context.user.home);
  if (written === undefined) return false;
  return pathFilter(globs, hook, payload).matches(isAbsolute(written) ? written : payload.cwd + sep + written);
}

/** Compiles globs for one call. Throws if one is malformed. */
export function pathFilter(globs: readonly string[], hook: Hook, payload: Payload): PathFilter {
  const list = compileGlobList(globs);
  const home = realPath(resolve(payload.cwd, payload.context.user.home));
  const own = new PlacedGlobs(list, { root: realPath(hook.filesRoot ?? hook.root), home });
  if (alwaysAllows(hook)) {
    return {
      matches: (path) => own.coversSurely(path),
      matchesInside: (folder) => landingsOf(folder).every((path) => own.startsWithin(path)),
    };
  }
  return {
    matches: (path) => own.coversAny(spellingsOf(path)),
    matchesInside: (folder) => spellingsOf(folder).some((path) => own.startsWithin(path)),
  };
}
