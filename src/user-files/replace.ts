import * as fs from "node:fs";
import { codeOf } from "../base/errors.js";
import { giveTo, type Access } from "./access.js";

/**
 * Writes a file's next text beside it, so that a full disk shows before anything has changed. write-file-atomic cannot
 * do this: it renames at once, and in version 7 it takes a short write for a whole one.
 */
export function writeDraft(draft: string, text: string, access: Access): void {
  const mode = access.mode === undefined ? access.modeLimit : 0o600;
  fs.writeFileSync(draft, text, { flag: "wx", flush: true, mode });
  const isOwned = giveTo(access, draft);
  // The rights of a group must not pass to another one.
  if (access.mode !== undefined) fs.chmodSync(draft, isOwned ? access.mode : access.mode & ~0o070);
}

/** Puts a draft in its file's place. Where a rename would lose the file's owner or its other names, it is overwritten. */
export function publishDraft(draft: string, path: string): void {
  const [old, next] = [fs.statSync(path, { throwIfNoEntry: false }), fs.statSync(draft)];
  try {
    if (!old || (old.nlink === 1 && old.uid === next.uid && old.gid === next.gid)) return fs.renameSync(draft, path);
  } catch (error) {
    // A file that is mounted by itself, as into a container, cannot be renamed over.
    if (codeOf(error) !== "EBUSY") throw error;
  }
  const bytes = fs.readFileSync(draft);
  // This frees the space that the file needs.
  fs.rmSync(draft);
  overwrite(path, bytes);
}

/** Changes a file in place, in one write. Line ends cover the rest of a longer old text until that is cut off. */
export function overwrite(path: string, bytes: Buffer): void {
  fs.writeFileSync(path, padded(bytes, fs.statSync(path).size), { flag: "r+", flush: true });
  fs.truncateSync(path, bytes.length);
}

/** Whether these bytes are what `overwrite` leaves if it is stopped on its way from one text to the other. */
export function isHalfWritten(bytes: Buffer, before: Buffer, after: Buffer): boolean {
  const written = padded(after, before.length);
  const differsAt = bytes.findIndex((byte, at) => byte !== written[at]);
  const count = differsAt < 0 ? bytes.length : differsAt;
  return bytes.subarray(count).equals(before.subarray(count));
}

const padded = (bytes: Buffer, length: number): Buffer =>
  Buffer.concat([bytes, Buffer.alloc(Math.max(0, length - bytes.length), "\n")]);
