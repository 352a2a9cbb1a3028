import { HookrunError } from "../../protocol/errors.js";
import { fields, flag, optional, table, text } from "../../state/shape.js";
import type { Format, Store } from "../../state/store.js";
import { GENERATED_MARK } from "./bridge.js";
import { isOurs } from "./entries.js";
import { readExactly, removeFile, writeAtomically } from "./files.js";
import type { Install, InstallFile } from "./setup.js";
import { setupOf } from "./setups.js";
import { hasEntries, withEntries, withoutEntries, type OriginalFile } from "./shared-file.js";

interface InstallRecord extends OriginalFile {
  /** The outermost folder that was made for the file. */
  madeFolder?: string;
}

const INSTALLS: Format<InstallRecord> = {
  area: "installs",
  version: 1,
  shape: fields({ existed: optional(flag), blank: optional(text), empty: table(text), madeFolder: optional(text) }),
};

/** What is to become of one file. Undefined text stands for no file. */
export interface FileChange {
  file: string;
  before: string | undefined;
  after: string | undefined;
  /** Absent once hookrun is out of the file. */
  record?: InstallRecord;
}

export const isChange = ({ before, after }: FileChange): boolean => before !== after;

/** Plans an install, and writes nothing. It throws if any of the files cannot be used. */
export function planInstall(install: Install, store: Store): FileChange[] {
  return filesOf(install).map((installFile) => {
    const { file } = installFile;
    const before = readExactly(file);
    const present = holdsHookrun(installFile, before);
    const record: InstallRecord = present
      ? (store.read(INSTALLS, file) ?? { empty: {} })
      : { existed: before !== undefined, blank: before?.trim() === "" ? before : undefined, empty: {} };
    if ("elements" in installFile) return { file, before, after: withEntries(installFile, before, record), record };
    if (before?.trim() && !present)
      throw new HookrunError("config", `${file}  was not written by hookrun. Rename it and try again.`);
    return { file, before, after: installFile.text, record };
  });
}

export function planUninstall(install: Install, store: Store): FileChange[] {
  return filesOf(install)
    .toReversed()
    .map((installFile) => {
      const { file } = installFile;
      const before = readExactly(file);
      const record = store.read(INSTALLS, file) ?? { empty: {} };
      const own = holdsHookrun(installFile, before) ? undefined : before;
      return { file, before, after: "elements" in installFile ? withoutEntries(installFile, before, record) : own };
    });
}

export function applyChanges(changes: readonly FileChange[], store: Store): void {
  for (const { file, after, record } of changes.filter(isChange)) {
    if (after === undefined) removeFile(file, store.read(INSTALLS, file)?.madeFolder);
    const made = after === undefined ? undefined : writeAtomically(file, after);
    if (record) store.write(INSTALLS, file, { ...record, madeFolder: made ?? record.madeFolder });
    else store.remove(INSTALLS, file);
  }
}

/** The text of each file that hookrun is in. */
export const installedTexts = (install: Install): string[] =>
  filesOf(install).flatMap((installFile) => {
    const text = readExactly(installFile.file);
    return text !== undefined && holdsHookrun(installFile, text) ? text : [];
  });

export const isInstalled = (install: Install): boolean => installedTexts(install).length > 0;

const filesOf = (install: Install): InstallFile[] => setupOf(install.adapter).files(install);

const holdsHookrun = (installFile: InstallFile, text: string | undefined): boolean =>
  "elements" in installFile ? hasEntries(text) : isOurs(text) || (text?.includes(GENERATED_MARK) ?? false);
