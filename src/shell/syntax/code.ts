import { closeSync, openSync, readSync } from "node:fs";
import { parse } from "unbash";
import { PastLimit } from "../../protocol/errors.js";
import { deeper, folderOf, type Context, type Result } from "../context.js";
import { isGlob, matchesOnDisk } from "../glob.js";
import { MAX_SCRIPT_BYTES } from "../limits.js";
import { absolute, isStream, statOf } from "../paths.js";
import { recordUnclear } from "../record.js";
import { baseName, fileBehind, fromOutside, isKnown, UNKNOWN_OUTPUT } from "../word.js";

export const SHELLS = "sh bash dash zsh ksh ash mksh rbash fish csh tcsh";

const UNKNOWN: Result = { output: UNKNOWN_OUTPUT };

/** Reads text as shell code. An unknown part of it could be any code, so then the whole text is unclear too. */
export function readCode(code: string, context: Context): Result {
  // The text of a file is read from that file.
  if (!isKnown(fileBehind(code.trim()) ?? code)) recordUnclear(code.trim(), context);
  const source = context.budget.spendOn(code);
  return context.shared.visit(parse(source), deeper(context, { source, choices: undefined }));
}

/**
 * Reads the shell script that a word names. `byFirstLine` is for a file that is run as a program, which is a shell
 * script only if its first line says so or it is text with no such line.
 */
export function readScript(word: string, context: Context, byFirstLine = false): Result {
  const path = absolute(word, folderOf(context));
  const written = path === "/dev/stdin" ? context.input : context.shared.files.get(path);
  if (written !== undefined && !context.active.includes(path)) {
    if (written.includes(UNKNOWN_OUTPUT) || isStream(path)) recordUnclear(word, context);
    if (written === UNKNOWN_OUTPUT || (byFirstLine && !isShellScript(written))) return UNKNOWN;
    return readCode(written, { ...context, active: [...context.active, path] });
  }
  if (!isKnown(path) || isStream(path)) recordUnclear(word, context);
  else if (isGlob(path) && context.shared.usesDisk)
    for (const match of matchesOnDisk(path)) readScriptOnDisk(match, context, byFirstLine);
  else readScriptOnDisk(path, context, byFirstLine);
  return UNKNOWN;
}

export function readScriptOnDisk(path: string, context: Context, byFirstLine = false): void {
  const { shared, scope } = context;
  const marker = `on disk: ${path}`;
  if (!shared.usesDisk || context.remote || context.muted || context.active.includes(marker)) return;
  const size = sizeOfFile(path);
  if (size === undefined) return;
  const text = startOfFile(path, size > MAX_SCRIPT_BYTES ? FIRST_LINE_BYTES : size);
  if (text === undefined || (byFirstLine && !isShellScript(text))) return;
  if (size > MAX_SCRIPT_BYTES) return recordUnclear(path, context, "script");
  const inner = {
    script: path,
    budget: shared.scriptBudget,
    active: [...context.active, marker],
    scope: scope.child(),
  };
  inner.scope.set("BASH_SOURCE", [path]);
  try {
    // Some shells take Windows line ends. After a backslash, bash takes the carriage return for text and ends the line.
    readCode(fromOutside(text).replace(/(?<!\\)\r\n?/g, "\n"), { ...context, ...inner });
  } catch (error) {
    if (!(error instanceof PastLimit || error instanceof RangeError) || context.budget.isSpent) throw error;
    recordUnclear(path, context, "script");
  }
  // A sourced file may hold secrets, and what it sets must not show in the effects of the command that sources it.
  const { changes } = inner.scope;
  if (context.script) scope.either([changes]);
  else for (const name of changes.keys()) if (/^\w+$/.test(name)) scope.set(name, undefined);
}

const FIRST_LINE_BYTES = 256;

/** Only a regular file is opened, since a pipe or a device could block. */
function sizeOfFile(path: string): number | undefined {
  const found = statOf(path);
  return found?.isFile() ? found.size : undefined;
}

function startOfFile(path: string, bytes: number): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const buffer = Buffer.alloc(bytes);
    return new TextDecoder().decode(buffer.subarray(0, readSync(descriptor, buffer)));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function isShellScript(text: string): boolean {
  const firstLine = /^#!(.*)/.exec(text)?.[1];
  if (firstLine === undefined) return !text.includes("\0");
  return firstLine.split(/\s+/).some((word) => SHELLS.split(" ").includes(baseName(word)));
}
