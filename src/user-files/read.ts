import { readFileSync } from "node:fs";
import { codeOf } from "../base/errors.js";
import { HookrunError } from "../protocol/errors.js";

/** A file's exact text, byte order mark included, or undefined if there is no file. */
export function readExactly(file: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    const notText = error instanceof TypeError;
    const problem = notText ? "is not UTF-8. Save it as UTF-8" : `cannot be read (${codeOf(error)}). Correct that`;
    throw new HookrunError("config", `${file}  ${problem} and try again.`);
  }
}
