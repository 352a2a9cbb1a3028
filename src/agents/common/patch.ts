import { sectionsOf } from "../../shell/patch.js";
import { absolutePath, inParts, type Folders, type ToolCall } from "./tools.js";

/** A patch in the `*** Begin Patch` format, as one Write or Edit for each file that it touches. */
export function decodePatch(patch: unknown, folders: Folders): ToolCall {
  const parts = typeof patch === "string" ? patchParts(patch, folders) : [];
  return inParts(parts.length > 0 ? parts : [{ tool_name: "Edit", tool_input: { patch } }]);
}

export function patchParts(patch: string, folders: Folders): ToolCall["payload"][] {
  return sectionsOf(patch).map(({ path, created, deleted, lines }) => {
    const file_path = absolutePath(path, folders);
    const side = (sign: string) =>
      lines
        .filter((line) => line.startsWith(sign) || line.startsWith(" "))
        .map((line) => line.slice(1))
        .join("\n");
    if (created) return { tool_name: "Write", tool_input: { file_path, content: side("+") && `${side("+")}\n` } };
    return {
      tool_name: "Edit",
      tool_input: { file_path, old_string: side("-"), new_string: side("+"), ...(deleted && { deleted }) },
    };
  });
}
