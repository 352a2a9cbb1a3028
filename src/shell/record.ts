import { MAX_PATH_CHARS, realPath } from "../paths/links.js";
import type { Script } from "../protocol/hook.js";
import { folderOf, type Context } from "./context.js";
import { isGlob, matchesOnDisk } from "./glob.js";
import { FEW_STEPS } from "./limits.js";
import { absolute, isStream } from "./paths.js";
import type { Access, Command, Unclear } from "./reading.js";
import { baseName, isKnown, shown, UNKNOWN_OUTPUT } from "./word.js";

// Every finding passes through this file, which keeps the rule that only what a script does beyond doubt counts.

/** An unclear text is cut here, since one pipeline may be listed for each of its stages. */
const MAX_UNCLEAR_CHARS = 2000;

export function recordCommand([written = "", ...args]: readonly string[], context: Context): Command {
  const { input, parent, script, remote, isCaptured } = context;
  const command = {
    program: baseName(written),
    written,
    args,
    cwd: folderOf(context),
    input,
    parent,
    script,
    remote,
    isCaptured,
  };
  if (!context.muted && (isKnown(command.program) || !script)) context.shared.reading.commands.push(command);
  return command;
}

export function recordUnclear(text: string, context: Context, about: Unclear["about"] = "command"): void {
  if (!context.script) context.shared.reading.unclear.push({ text: shown(text.slice(0, MAX_UNCLEAR_CHARS)), about });
}

/** Records a use of the file that a word names, and of each file that it matches if it is a glob. */
export function recordAccess(word: string, use: Omit<Access, "path">, context: Context): void {
  if (word === "" || context.muted) return;
  const folder = folderOf(context);
  const path = absolute(word, folder);
  const text = use.kind === "read" ? context.shared.files.get(path) : undefined;
  if (text !== undefined && context.parent) context.parent.texts = [...(context.parent.texts ?? []).slice(-8), text];
  if (isStream(path) || (context.script && !isKnown(path))) return;
  const isChange = use.kind === "write" || use.kind === "delete";
  const isUnclear = !isKnown(path) || (isChange && path.endsWith("/?*"));
  if (isUnclear && use.kind !== "mention" && !context.remote) recordUnclear(path, context, "path");
  const { reading, files, usesDisk } = context.shared;
  if (use.kind === "write" && !use.metadata && !context.remote) files.set(path, UNKNOWN_OUTPUT);
  const paths = new Set([path]);
  if (usesDisk && !context.remote && isKnown(path) && word.length <= MAX_PATH_CHARS) {
    // A search is followed into folders only where it changes files that it finds by name.
    const isDeep = isChange && path.includes("/**/") && !/\/\??\*$/.test(path);
    if (isDeep) context.budget.spend(FEW_STEPS);
    if (isGlob(path) && !path.endsWith("/?*")) for (const match of matchesOnDisk(path, isDeep)) paths.add(match);
    // The system takes `..` from where a link leads, not from where the link stands.
    if (/(^|\/)\.\.(\/|$)/.test(word)) paths.add(throughParents(word.startsWith("/") ? word : `${folder}/${word}`));
  }
  context.budget.spend(paths.size / 2);
  context.budget.spendOn(path);
  for (const each of paths) reading.accesses.push({ by: context.parent, remote: context.remote, ...use, path: each });
}

function throughParents(path: string): string {
  const end = `${path}/`.lastIndexOf("/../") + "/..".length;
  const parent = path.slice(0, end);
  const [written, real] = [absolute(parent, "/"), realPath(parent)];
  return absolute(`.${path.slice(end)}`, real === realPath(written) ? written : real);
}

export function recordScript(word: string, runner: Script["runner"], context: Context): void {
  if (!context.remote) context.shared.reading.scripts.push({ path: absolute(word, folderOf(context)), runner });
}

export function recordExport(name: string, value: string, context: Context): void {
  context.scope.export(name);
  if (!context.muted) context.shared.reading.exported.push({ name, value });
}
