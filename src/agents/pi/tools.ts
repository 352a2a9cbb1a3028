import { listOf, objectOf } from "../../base/json.js";
import { decodeTool, inParts, type Folders, type ToolCall, type ToolTable } from "../common/tools.js";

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

/** pi's file tools, which OpenClaw has too: a path may start with `@`, and an edit is a list of replacements. */
export function decodePiTool(table: ToolTable, name: unknown, given: unknown, folders: Folders): ToolCall {
  const { edits, ...input } = objectOf(given);
  if (name !== "read" && name !== "write" && name !== "edit") return decodeTool(table, name, given, folders);
  if (typeof input.path === "string") input.path = input.path.replace(/^@/, "");
  const calls = listOf(edits).map((edit) => {
    const { oldText, newText } = objectOf(edit);
    return decodeTool(table, name, { ...input, oldText, newText }, folders);
  });
  const [only] = calls;
  if (!only) return decodeTool(table, name, input, folders);
  if (calls.length > 1) return inParts(calls.map(({ payload }) => payload));
  return {
    ...only,
    restore(rewritten) {
      const { oldText, newText, ...rest } = objectOf(only.restore?.(rewritten));
      return { ...rest, edits: [{ oldText, newText }] };
    },
  };
}
