import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { JsonObject } from "../../base/json.js";
import { fromFileUrl, plainPaths, withPlainSpaces, type Folders, type PathReader } from "../common/paths.js";

/** How OpenClaw 2026.9 reads the path of this tool. A patch takes `@`, but no URL, and is not repaired. */
export const openclawPaths =
  (tool: unknown): PathReader =>
  (given, folders) => {
    if (tool === "apply_patch") return plainPaths(withoutAt(given, folders), folders);
    const paths = plainPaths(fromFileUrl(withoutAt(repaired(given), folders)), folders);
    return tool === "read" ? paths.flatMap(existingSpellings) : paths;
  };

/** OpenClaw mends two slips of models: a closing tag after the path, and an Office extension such as `.docodex`. */
const repaired = (path: string): string =>
  path
    .replace(/<\/arg_value>>+$/, "")
    .replace(/\.(doc|ppt|xls)x?c?odex$/i, (_, family: string) => `.${family.toLowerCase()}x`);

/** One leading `@` is dropped, unless the path is relative and a file or folder has that name. */
function withoutAt(path: string, { cwd }: Folders): string {
  if (!path.startsWith("@")) return path;
  const [first = ""] = path.split(process.platform === "win32" ? /[\\/]/ : "/", 1);
  const isRelative = !/^@(?:~?[\\/]|~?$|file:\/\/|[a-z]:[\\/])/i.test(path);
  return isRelative && existsSync(join(cwd, first)) ? path : path.slice(1);
}

/** Where the file of a read is missing, OpenClaw tries its name with other spaces, quotes and Unicode forms. */
function existingSpellings(path: string): string[] {
  if (existsSync(path)) return [path];
  const name = withPlainSpaces(basename(path));
  const spellings = [name, name.replace(/ (?=[AP]M\b)/gi, "\u202F")]
    .flatMap((text) => ["'", "\u2019"].map((quote) => text.replace(/['\u2018\u2019]/g, quote)))
    .flatMap((text) => ["NFC", "NFD"].map((form) => join(dirname(path), text.normalize(form))));
  const found = [...new Set(spellings)].filter((spelling) => existsSync(spelling));
  return found.length > 0 ? found : [path];
}

/** `view_image` and `pdf` take one path or a list, each with space around it, an `@` or as a URL. */
export function withMediaPaths(input: JsonObject): JsonObject {
  const read = (value: unknown): unknown =>
    typeof value === "string" ? fromFileUrl(value.trim().replace(/^@\s*/, "")) : value;
  const entries = Object.entries(input).map(([key, value]): [string, unknown] => {
    if (!/^(path|pdf)s?$/.test(key)) return [key, value];
    return [key, Array.isArray(value) ? value.map(read) : read(value)];
  });
  return Object.fromEntries(entries);
}
