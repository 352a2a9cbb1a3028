import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

// Git's own files are read, because starting git would take longer than the whole call.

/** The branch that is checked out in a folder. Undefined outside a repository, and on a detached HEAD. */
export function currentBranch(folder: string): string | undefined {
  const git = gitFolderOf(folder);
  return git && /^ref: refs\/heads\/(?!\.invalid)(.+)/.exec(textOf(join(git, "HEAD")))?.[1];
}

/** The branch that a remote's HEAD named when it was cloned. */
export function defaultBranch(folder: string, remote: string): string | undefined {
  const git = gitFolderOf(folder);
  const shared = git && resolve(git, textOf(join(git, "commondir")).trim());
  return shared && /^ref: refs\/remotes\/[^/]+\/(.+)/.exec(textOf(join(shared, "refs/remotes", remote, "HEAD")))?.[1];
}

/** In a worktree or a submodule, `.git` is a file that names the folder. */
function gitFolderOf(folder: string): string | undefined {
  const git = join(folder, ".git");
  if (textOf(join(git, "HEAD")) !== "") return git;
  const named = /^gitdir: (.+)/.exec(textOf(git))?.[1];
  if (named !== undefined) return resolve(folder, named.trim());
  return dirname(folder) === folder ? undefined : gitFolderOf(dirname(folder));
}

function textOf(file: string): string {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}
