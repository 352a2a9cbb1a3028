import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { codeOf, messageOf } from "../../base/errors.js";
import { isObject, tryParse } from "../../base/json.js";
import { LIMITS, MIB } from "../../protocol/limits.js";
import { obstacleTo } from "../find/obstacle.js";

/** A config or rule file as text with LF line ends, or why it cannot be had. `garbled` is what is legible of it. */
export function readTextFile(file: string): { text: string } | { problem: string; garbled?: string } {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return { problem: "is not a regular file." };
    if (stats.size > LIMITS.configBytes)
      return { problem: `is larger than ${LIMITS.configBytes / MIB} MiB. Make it smaller.` };
    const bytes = readFileSync(file);
    const text = bytes.toString();
    if (!isUtf8(bytes) || text.includes("\0"))
      return { problem: "is not UTF-8 text. Save it as UTF-8.", garbled: text };
    return { text: normalizeText(text) };
  } catch (error) {
    return { problem: obstacleTo(file) ?? `cannot be read (${codeOf(error) ?? messageOf(error)}).` };
  }
}

/** Drops a byte order mark, and makes every line end LF. */
export const normalizeText = (text: string): string =>
  (text.startsWith("\uFEFF") ? text.slice(1) : text).replaceAll("\r\n", "\n").replaceAll("\r", "\n");

/**
 * Whether a package.json has a `hookrun` key. A file that does not parse counts if its text seems to have the key, so
 * that its syntax error is reported.
 */
export function packageHasConfig(file: string): boolean {
  const read = readTextFile(file);
  const text = "text" in read ? read.text : (read.garbled ?? "");
  if (!/"hookrun"\s*:\s*\{/.test(text)) return false;
  const value = tryParse(text);
  return !isObject(value) || "hookrun" in value;
}
