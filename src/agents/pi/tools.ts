import { listOf, objectOf } from "../../base/json.js";
import type { Folders, PathReader } from "../common/paths.js";
import { decodeTool, inParts, partsOf, withSearchFolder, type ToolCall, type ToolTable } from "../common/tools.js";

const PATH = { path: "file_path" };

export const PI_TOOLS: ToolTable = {
  bash: ["Bash"],
  powershell: ["PowerShell"],
  read: ["Read", PATH],
  write: ["Write", PATH],
  edit: ["Edit", { ...PATH, oldText: "old_string", newText: "new_string" }],
  grep: ["Grep"],
  find: ["Glob"],
};

/** pi's file tools, which OpenClaw has too. An edit is a list of replacements. */
export function decodePiTool(
  table: ToolTable,
  name: unknown,
  given: unknown,
  folders: Folders,
  readPath: PathReader,
): ToolCall {
  const decode = (input: unknown) => decodeTool(table, name, input, folders, readPath);
  if (name === "grep") return decode(withSearchFolder(given, "path", folders, readPath));
  if (name !== "read" && name !== "write" && name !== "edit") return decode(given);
  const { edits, ...input } = objectOf(given);
  const calls = listOf(edits).map((edit) => {
    const { oldText, newText } = objectOf(edit);
    return decode({ ...input, oldText, newText });
  });
  const [only] = calls;
  if (!only) return decode(input);
  if (calls.length > 1 || only.parts) return inParts(calls.flatMap(partsOf));
  return {
    ...only,
    restore(rewritten) {
      const { oldText, newText, ...rest } = objectOf(only.restore?.(rewritten));
      return { ...rest, edits: [{ oldText, newText }] };
    },
  };
}
