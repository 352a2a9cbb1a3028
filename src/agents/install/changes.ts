import { HookrunError } from "../../protocol/errors.js";
import type { Format, Store } from "../../state/store.js";
import { setupOf } from "../setups/index.js";
import { GENERATED } from "./bridge.js";
import { isOurs } from "./entries.js";
import { readExactly, removeFile, writeAtomically } from "./files.js";
import type { Install, Placement } from "./setup.js";
import { hasEntries, withEntries, withoutEntries, type Original } from "./shared-file.js";

interface Memory extends Original {
  /** The outermost folder that was made for the file. */
  madeFolder?: string;
}

const INSTALLS: Format<Memory> = { area: "installs", version: 1 };

/** What is to become of one file. Undefined text stands for no file. */
export interface Change {
  file: string;
  before: string | undefined;
  after: string | undefined;
  /** Absent once hookrun is out of the file. */
  memory?: Memory;
}

export const isChange = ({ before, after }: Change): boolean => before !== after;

/** Plans an install, and writes nothing. It throws if any of the files cannot be used. */
export function planInstall(install: Install, store: Store): Change[] {
  return placementsOf(install).map((placement) => {
    const { file } = placement;
    const before = readExactly(file);
    const present = isIn(placement, before);
    const memory: Memory = present
      ? (store.read(INSTALLS, file) ?? { empty: {} })
      : { existed: before !== undefined, blank: before?.trim() === "" ? before : undefined, empty: {} };
    if ("elements" in placement) return { file, before, after: withEntries(placement, before, memory), memory };
    if (before?.trim() && !present)
      throw new HookrunError("config", `${file}  was not written by hookrun. Rename it and try again.`);
    return { file, before, after: placement.text, memory };
  });
}

export function planUninstall(install: Install, store: Store): Change[] {
  return placementsOf(install)
    .toReversed()
    .map((placement) => {
      const { file } = placement;
      const before = readExactly(file);
      const memory = store.read(INSTALLS, file) ?? { empty: {} };
      const own = isIn(placement, before) ? undefined : before;
      return { file, before, after: "elements" in placement ? withoutEntries(placement, before, memory) : own };
    });
}

export function apply(changes: readonly Change[], store: Store): void {
  for (const { file, after, memory } of changes.filter(isChange)) {
    if (after === undefined) removeFile(file, store.read(INSTALLS, file)?.madeFolder);
    const made = after === undefined ? undefined : writeAtomically(file, after);
    if (memory) store.write(INSTALLS, file, { ...memory, madeFolder: made ?? memory.madeFolder });
    else store.remove(INSTALLS, file);
  }
}

/** The text of each file that hookrun is in. */
export const installedTexts = (install: Install): string[] =>
  placementsOf(install).flatMap((placement) => {
    const text = readExactly(placement.file);
    return text !== undefined && isIn(placement, text) ? text : [];
  });

export const isInstalled = (install: Install): boolean => installedTexts(install).length > 0;

const placementsOf = (install: Install): Placement[] => setupOf(install.adapter).placements(install);

const isIn = (placement: Placement, text: string | undefined): boolean =>
  "elements" in placement ? hasEntries(text) : isOurs(text) || (text?.includes(GENERATED) ?? false);
