import { accessSync, constants, lchownSync, readdirSync, statSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { statsOf } from "../paths/stats.js";
import { HookrunError } from "../protocol/errors.js";

/** Whose a file is to be, and who may use it. What is absent is left to the system. */
export interface Access {
  uid?: number;
  gid?: number;
  mode?: number;
  /** Without `mode`: the most that a new file allows, before the umask. */
  modeLimit?: number;
}

const isRoot = (): boolean => process.geteuid?.() === 0;

/** The access of a file that is about to change. Root could write a read-only file, but its owner has asked it not to. */
export function accessToKeep(file: string): Access {
  const stats = statSync(file);
  if (!stats.isFile()) throw new HookrunError("config", `${file}  is not a regular file. Move it away and try again.`);
  if ((stats.mode & 0o200) === 0)
    throw new HookrunError("config", `${file}  cannot be written: it is read-only. Make it writable and try again.`);
  accessSync(file, constants.W_OK);
  return { uid: stats.uid, gid: stats.gid, mode: stats.mode & 0o7777 };
}

/** The access of a new file that holds text from `source`, which no more people may read than could before. */
export function accessOfCopy(path: string, source: string): Access {
  const { uid, mode } = statSync(source);
  if ((mode & 0o044) === 0o044) return { ...ownerOfNew(path), modeLimit: (mode & 0o066) | 0o600 };
  // The copy may fall to another group, so a source that is closed to anyone gives a private one.
  return { ...ownerOfNew(path), ...(isRoot() && { uid }), modeLimit: 0o600 };
}

/** What root makes inside a user's folder is that user's, who could otherwise not change it. */
export function ownerOfNew(path: string): Access {
  if (!isRoot()) return {};
  let folder: Stats | undefined;
  for (let above = dirname(path); !folder; above = dirname(above)) folder = statSync(above, { throwIfNoEntry: false });
  return folder.uid === 0 ? {} : { uid: folder.uid, gid: folder.gid };
}

/** Returns whether the system allowed it. */
export function giveTo({ uid = -1, gid = -1 }: Access, path: string): boolean {
  try {
    if (uid !== -1 || gid !== -1) lchownSync(path, uid, gid);
    return true;
  } catch {
    return false;
  }
}

/** Gives a user what root has stored in that user's state folder. It follows no link, symbolic or hard. */
export function handOverState(folder: string): void {
  const visit = (path: string, owner: Access): void => {
    const stats = statsOf(path);
    if (stats?.uid === 0 && (stats.isDirectory() || stats.nlink === 1)) giveTo(owner, path);
    if (stats?.isDirectory()) for (const name of readdirSync(path)) visit(join(path, name), owner);
  };
  try {
    const owner = ownerOfNew(folder);
    if (owner.uid !== undefined) visit(folder, owner);
  } catch {
    // A state folder that cannot be used does not stop an edit. `doctor` reports it.
  }
}
