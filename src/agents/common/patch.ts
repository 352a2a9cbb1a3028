import { absolutePath, inParts, type Folders, type ToolCall } from "./tools.js";

/** A file header of a patch. Agents accept it with space around it, so lines are trimmed before they are matched. */
const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):\s*(.+)$/s;

interface Section {
  action: string;
  path: string;
  lines: string[];
}

/** A patch in the `*** Begin Patch` format, as one Write or Edit for each file that it touches. */
export function decodePatch(patch: unknown, folders: Folders): ToolCall {
  const parts = typeof patch === "string" ? patchParts(patch, folders) : [];
  return inParts(parts.length > 0 ? parts : [{ tool_name: "Edit", tool_input: { patch } }]);
}

export function patchParts(patch: string, folders: Folders): ToolCall["payload"][] {
  return sectionsOf(patch).map(({ action, path, lines }) => {
    const file_path = absolutePath(path, folders);
    const side = (sign: string) =>
      lines
        .filter((line) => line.startsWith(sign) || line.startsWith(" "))
        .map((line) => line.slice(1))
        .join("\n");
    if (action === "Add File" || action === "Move to")
      return { tool_name: "Write", tool_input: { file_path, content: side("+") && `${side("+")}\n` } };
    const deleted = action === "Delete File" ? { deleted: true } : {};
    return { tool_name: "Edit", tool_input: { file_path, old_string: side("-"), new_string: side("+"), ...deleted } };
  });
}

function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, action, path] = HEADER.exec(line.trim()) ?? [];
    const last = sections.at(-1);
    // The hunks that follow a move belong to both of its ends.
    if (action && path) sections.push({ action, path, lines: action === "Move to" && last ? last.lines : [] });
    else last?.lines.push(line);
  }
  return sections;
}
