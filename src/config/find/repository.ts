import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

export interface Folder {
  path: string;
  /** The path that trust is recorded for: `path` itself or, in a git worktree, the same folder in the main checkout. */
  identity: string;
  /** It is the top of a git checkout or worktree. */
  top: boolean;
}

/** The real path of a folder and each of its ancestors, outermost first. What does not exist is left off. */
export function ancestry(start: string): Folder[] {
  if (!existsSync(start)) return dirname(start) === start ? [] : ancestry(dirname(start));
  const paths: string[] = [];
  for (let path = realpathSync.native(start); path !== paths[0]; path = dirname(path)) paths.unshift(path);
  let parent: Folder | undefined;
  return paths.map((path) => {
    const top = existsSync(`${path}/.git`);
    const inherited = parent && parent.identity !== parent.path ? join(parent.identity, basename(path)) : path;
    return (parent = { path, top, identity: (top ? mainCheckoutOf(path) : undefined) ?? inherited });
  });
}

/**
 * The main checkout of a worktree, but only if that repository lists the worktree, because any folder can claim to be
 * one in its `.git` file.
 */
function mainCheckoutOf(top: string): string | undefined {
  try {
    const link = join(top, ".git");
    if (!statSync(link).isFile()) return undefined;
    const entry = realpathSync.native(resolve(top, readFileSync(link, "utf8").replace("gitdir:", "").trim()));
    if (basename(dirname(entry)) !== "worktrees") return undefined;
    const listed = resolve(entry, readFileSync(join(entry, "gitdir"), "utf8").trim());
    if (realpathSync.native(dirname(listed)) !== top) return undefined;
    const repository = dirname(dirname(entry));
    return basename(repository) === ".git" ? dirname(repository) : repository;
  } catch {
    return undefined;
  }
}
