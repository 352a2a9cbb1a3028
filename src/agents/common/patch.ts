import { sectionsOf } from "../../shell/patch.js";
import { plainPaths, type Folders, type PathReader } from "./paths.js";
import { inParts, type ToolCall } from "./tools.js";

/** A patch in the `*** Begin Patch` format, as one Write or Edit for each file that it touches. */
export function decodePatch(patch: unknown, folders: Folders, readPath?: PathReader): ToolCall {
  const parts = typeof patch === "string" ? patchParts(patch, folders, readPath) : [];
  return inParts(parts.length > 0 ? parts : [{ tool_name: "Edit", tool_input: { patch } }]);
}

export function patchParts(patch: string, folders: Folders, readPath = plainPaths): ToolCall["payload"][] {
  return sectionsOf(patch).flatMap(({ path, created, deleted, lines }) => {
    const side = (sign: string) =>
      lines
        .filter((line) => line.startsWith(sign) || line.startsWith(" "))
        .map((line) => line.slice(1))
        .join("\n");
    const change = created
      ? { content: side("+") && `${side("+")}\n` }
      : { old_string: side("-"), new_string: side("+"), ...(deleted && { deleted }) };
    const tool_name = created ? "Write" : "Edit";
    return readPath(path, folders).map((file_path) => ({ tool_name, tool_input: { file_path, ...change } }));
  });
}
