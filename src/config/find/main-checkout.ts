import { readFileSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { Store } from "../../state/store.js";
import { TRUST } from "../trust/record.js";
import { ancestry, checkoutAt, type Folder } from "./repository.js";

/**
 * In a worktree of a submodule or of a `--separate-git-dir` repository, gives each folder the identity of the same
 * folder in the main checkout. A folder that is already trusted under the name of its git folder keeps that name.
 */
export function withMainCheckouts(folders: Folder[], projectDir: string | undefined, store: Store): Folder[] {
  const worktree = folders.findLast(({ separateRepository }) => separateRepository);
  const repository = worktree?.separateRepository;
  const main = repository && mainCheckoutOf(repository, [worktree.path, projectDir ?? worktree.path], store);
  if (!main) return folders;
  return folders.map((folder) =>
    (folder.identity + sep).startsWith(repository + sep) && !store.has(TRUST, folder.identity)
      ? { ...folder, identity: main.identity + folder.identity.slice(repository.length) }
      : folder,
  );
}

/**
 * A submodule names its checkout in `core.worktree`. With `--separate-git-dir`, git 2.39 records no way back, so the
 * checkout is looked for around the trusted workspaces and the `nearby` folders. It must point at the repository
 * itself, because any repository can name a trusted folder as its own.
 */
function mainCheckoutOf(repository: string, nearby: string[], store: Store): Folder | undefined {
  const config = gitConfigOf(repository);
  if (/^\s*bare\s*=\s*true\s*$/m.test(config)) return undefined;
  const findAbove = (starts: string[]) =>
    starts.flatMap(ancestry).find(({ path, top }) => {
      const checkout = top ? checkoutAt(path) : undefined;
      return checkout?.repository === repository && !checkout.isWorktree;
    });
  const named = /^\s*worktree\s*=\s*"?(.*?)"?\s*$/m.exec(config)?.[1];
  return (
    findAbove(named ? [resolve(repository, named)] : []) ??
    findAbove([...store.list(TRUST).map(({ key }) => key), ...nearby])
  );
}

function gitConfigOf(repository: string): string {
  try {
    return readFileSync(`${repository}/config`, "utf8");
  } catch {
    return "";
  }
}
