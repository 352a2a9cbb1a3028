import type { JsonObject } from "../protocol/json.js";
import type { Adapter } from "./adapter.js";
import { json } from "./answers.js";
import { listOf, objectOf, stringOf } from "./fields.js";
import { decodeTool, inParts, plainText, type Folders, type ToolCall, type ToolTable } from "./tools.js";

/** What a bridge adds to its host's event: payload fields that the host keeps elsewhere, such as `session_id`. */
export const factsOf = (raw: JsonObject): JsonObject => objectOf(raw.bridge);

/** What the hosts that hookrun reaches through a bridge share. An installed bridge outlives upgrades: only add to its reply. */
export const bridged: Pick<Adapter, "bridged" | "serial" | "projectDir" | "cwd" | "encode"> = {
  bridged: true,
  serial: true,
  projectDir: ({ raw }) => stringOf(factsOf(raw).cwd),
  cwd: ({ raw }) => stringOf(factsOf(raw).cwd),
  encode({ overrides, ...verdict }, { wanted }) {
    const tool_response = overrides.tool_response === undefined ? undefined : plainText(overrides.tool_response);
    const tools = overrides.tools?.map((tool) => objectOf(objectOf(tool).function ?? tool).name ?? tool);
    return json({ version: 1, ...verdict, overrides: { ...overrides, tool_response, tools }, wanted });
  },
};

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
