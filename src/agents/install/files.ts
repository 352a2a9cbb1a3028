import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf } from "../../base/errors.js";
import { randomId } from "../../base/fingerprint.js";
import { HookrunError } from "../../protocol/errors.js";

/** A file's exact text, byte order mark included, or undefined if there is no file. */
export function readExactly(file: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    const notText = error instanceof TypeError;
    const problem = notText ? "is not UTF-8. Save it as UTF-8" : `cannot be read (${codeOf(error)}). Correct that`;
    throw new HookrunError("config", `${file}  ${problem} and try again.`);
  }
}

/** Replaces a file atomically, following its link and keeping its mode. Returns the outermost folder that it made. */
export function writeAtomically(file: string, text: string): string | undefined {
  const path = targetOf(file);
  const draft = `${path}.${randomId()}.tmp`;
  try {
    const made = fs.mkdirSync(dirname(path), { recursive: true });
    const mode = fs.statSync(path, { throwIfNoEntry: false })?.mode;
    if (mode !== undefined) fs.accessSync(path, fs.constants.W_OK);
    fs.writeFileSync(draft, text, { mode });
    if (mode !== undefined) fs.chmodSync(draft, mode);
    fs.renameSync(draft, path);
    return made;
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    throw new HookrunError("config", `${file}  cannot be written (${codeOf(error)}). Make it writable and try again.`);
  }
}

/** Removes a file, then the folders that were made for it, as far as they are empty. */
export function removeFile(file: string, madeFolder: string | undefined): void {
  const path = targetOf(file);
  fs.rmSync(path);
  for (let folder = dirname(path); madeFolder && folder.startsWith(madeFolder); folder = dirname(folder)) {
    if (fs.readdirSync(folder).length > 0) return;
    fs.rmdirSync(folder);
  }
}

/**
 * The path to write for a file. Settings are often links into a dotfiles repository, and the target may not exist yet.
 */
function targetOf(file: string): string {
  if (fs.existsSync(file)) return fs.lstatSync(file).isSymbolicLink() ? fs.realpathSync(file) : file;
  const isLink = fs.existsSync(dirname(file)) && fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(dirname(file), fs.readlinkSync(file)) : file;
}
