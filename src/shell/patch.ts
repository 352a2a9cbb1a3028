/** A file header of a patch. Agents accept it with space around it, so lines are trimmed before they are matched. */
const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):\s*(.+)$/s;

export interface PatchSection {
  path: string;
  /** The file is added, or is where another is moved to. */
  created: boolean;
  /** The file is deleted, or is moved away. */
  deleted: boolean;
  lines: string[];
}

/** The sections of a patch in the `*** Begin Patch` format. A move has one for each of its ends. */
export function sectionsOf(patch: string): PatchSection[] {
  const sections: PatchSection[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, action, path] = HEADER.exec(line.trim()) ?? [];
    const last = sections.at(-1);
    if (!path) last?.lines.push(line);
    else if (action === "Move to" && last) {
      last.deleted = true;
      // The hunks that follow a move belong to both of its ends.
      sections.push({ path, created: true, deleted: false, lines: last.lines });
    } else {
      const deleted = action === "Delete File";
      sections.push({ path, created: !deleted && action !== "Update File", deleted, lines: [] });
    }
  }
  return sections;
}

/** The files that a patch touches, as it writes them. The source of a move counts as deleted. */
export const patchedFiles = (patch: string): { path: string; deleted: boolean }[] =>
  sectionsOf(patch).map(({ path, deleted }) => ({ path, deleted }));
