import { existsSync } from "node:fs";
import { absolutePath, fromFileUrl, withPlainSpaces, type Folders, type PathReader } from "../common/paths.js";

function fileOf(given: string, folders: Folders): string {
  const path = withWindowsDrive(withPlainSpaces(given).replace(/^@/, ""));
  return absolutePath(path === "~" ? "~/" : fromFileUrl(path), folders);
}

/** On Windows pi takes a drive as Git Bash, WSL and Cygwin write it. */
const withWindowsDrive = (path: string): string =>
  process.platform === "win32" ? path.replace(/^\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/|$)(?!.*\\)/i, "$1:/") : path;

/** Where the file of a read is missing, pi 1.10 tries the spellings that macOS gives to screenshots, in this order. */
function existingSpelling(path: string): string {
  const curly = (text: string) => text.replaceAll("'", "\u2019");
  const decomposed = path.normalize("NFD");
  const spellings = [path, path.replace(/ (?=[AP]M\.)/gi, "\u202F"), decomposed, curly(path), curly(decomposed)];
  return spellings.find((spelling) => existsSync(spelling)) ?? path;
}

export const piPaths =
  (tool: unknown): PathReader =>
  (path, folders) => [tool === "read" ? existingSpelling(fileOf(path, folders)) : fileOf(path, folders)];
