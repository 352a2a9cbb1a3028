import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { listOf, objectOf, stringOf, type JsonObject } from "../../base/json.js";

/**
 * The input of a permission request in the keys of opencode's tools, once for each file. For a patch, `filepath` is
 * all the names joined by commas, and lacks the places that files are moved to.
 */
export function inputsOf({ permission, metadata, patterns }: JsonObject, cwd: string): JsonObject[] {
  const { filepath, ...input } = objectOf(metadata);
  const files = listOf(input.files).map(objectOf).flatMap(changesOf);
  if (files.length > 0) return files.map((file) => ({ ...input, ...file }));
  if (filepath != null) return [{ ...input, filePath: filepath }];
  // A read names its file only as a pattern. An MCP resource is asked for under the same permission.
  const read = permission === "read" ? stringOf(listOf(patterns)[0]) : undefined;
  return [read && !read.startsWith("mcp:") ? { ...input, filePath: resolve(worktreeOf(cwd), read) } : input];
}

function changesOf({ filePath, relativePath, movePath, type }: JsonObject): JsonObject[] {
  const source = { filePath: filePath ?? relativePath };
  if (stringOf(movePath)) return [{ ...source, deleted: true }, { filePath: movePath }];
  return [type === "delete" ? { ...source, deleted: true } : source];
}

/** Patterns are relative to the root of the Git worktree, or of the file system where there is none. */
const worktreeOf = (folder: string): string =>
  existsSync(join(folder, ".git")) || dirname(folder) === folder ? folder : worktreeOf(dirname(folder));
