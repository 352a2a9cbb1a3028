import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isClosedOff } from "./obstacle.js";

export interface Folder {
  path: string;
  /** The path that trust is recorded for: `path` itself or, in a git worktree, the same folder in the main checkout. */
  identity: string;
  /** It is the top of a git checkout or worktree. */
  top: boolean;
  /** At the top of a worktree whose git folder is not a checkout's `.git`: that git folder, which is then `identity`. */
  separateRepository?: string;
}

export interface Checkout {
  /** The git folder that it shares with the other checkouts of its repository. */
  repository: string;
  /** It was made by `git worktree add`. */
  isWorktree: boolean;
}

/**
 * The real path of a folder and each of its ancestors, outermost first. What does not exist is left off. What lies in a
 * closed folder may exist, and is taken as written.
 */
export function ancestry(start: string): Folder[] {
  if (!existsSync(start)) {
    const above = dirname(start) === start ? [] : ancestry(dirname(start));
    const last = above.at(-1);
    return last && isClosedOff(start) ? [...above, folderAt(join(last.path, basename(start)), last)] : above;
  }
  const paths: string[] = [];
  for (let path = realpathSync.native(start); path !== paths[0]; path = dirname(path)) paths.unshift(path);
  let parent: Folder | undefined;
  return paths.map((path) => (parent = folderAt(path, parent)));
}

function folderAt(path: string, parent: Folder | undefined): Folder {
  const top = existsSync(`${path}/.git`);
  const checkout = top ? checkoutAt(path) : undefined;
  if (!checkout?.isWorktree)
    return {
      path,
      top,
      identity: parent && parent.identity !== parent.path ? join(parent.identity, basename(path)) : path,
    };
  const { repository } = checkout;
  return basename(repository) === ".git"
    ? { path, top, identity: dirname(repository) }
    : { path, top, identity: repository, separateRepository: repository };
}

/**
 * The checkout whose top is this real path, if there is one. It counts as a worktree only if the repository lists it,
 * because any folder can claim to be one in its `.git` file.
 */
export function checkoutAt(top: string): Checkout | undefined {
  try {
    const link = join(top, ".git");
    if (!statSync(link).isFile()) return { repository: link, isWorktree: false };
    const entry = realpathSync.native(resolve(top, readFileSync(link, "utf8").replace("gitdir:", "").trim()));
    if (basename(dirname(entry)) !== "worktrees") return { repository: entry, isWorktree: false };
    const listed = resolve(entry, readFileSync(join(entry, "gitdir"), "utf8").trim());
    if (realpathSync.native(dirname(listed)) !== top) return undefined;
    return { repository: dirname(dirname(entry)), isWorktree: true };
  } catch {
    return undefined;
  }
}
