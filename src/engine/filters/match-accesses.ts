import { alwaysAllows, type Hook } from "../../protocol/hook.js";
import type { Payload } from "../../protocol/payload.js";
import { accessesOf } from "../../shell/effects.js";
import { isGlob, matchesOnDisk } from "../../shell/glob.js";
import { isFolder } from "../../shell/paths.js";
import { changesSettings, sortedArguments } from "../../shell/pattern.js";
import type { Access, Command, Reading } from "../../shell/reading.js";
import { useOf } from "../../shell/tools.js";
import { shown } from "../../shell/word.js";
import { textsBeyondDoubt } from "./match-command.js";
import { pathFilter } from "./match-files.js";

type Key = "reads" | "writes";

const accessesFor = (key: Key, reading: Reading): Access[] =>
  key === "reads" ? accessesOf(reading, "read") : accessesOf(reading, "write", "delete");

/** The `reads` and `writes` filters. Deleting a folder deletes what is in it. */
export function matchesAccesses(key: Key, reading: Reading, hook: Hook, payload: Payload): boolean {
  if (alwaysAllows(hook)) return approvesAll(reading, hook, payload);
  const filter = pathFilter(hook[key] ?? [], hook, payload);
  const distinct = new Map(accessesFor(key, reading).map((access) => [`${access.tree} ${access.path}`, access]));
  return [...distinct.values()].some(({ path, tree, kind }) => {
    const folder = path.replace(/(\/\*\*)?\/\*$/, "") || "/";
    const takesAll = tree === true || (kind === "delete" && path.endsWith("/**/*"));
    // What `find` matches at any depth may be at none.
    const spellings = new Set([shown(path), shown(path).replaceAll("/**/", "/")]);
    if ([...spellings].some((each) => filter.matches(each))) return true;
    return takesAll && (filter.matchesInside(shown(folder)) || filesIn(folder).some((file) => filter.matches(file)));
  });
}

/** As many of the files below a folder as a glob may find. */
const filesIn = (folder: string): string[] =>
  isFolder(folder) ? [...matchesOnDisk(`${folder}/**/*`, true), ...matchesOnDisk(`${folder}/**/.*`, true)] : [];

/**
 * An approval by path covers a call only if every file that it touches is covered, and it does nothing else. Being
 * allowed to write a file includes reading it.
 */
function approvesAll(reading: Reading, hook: Hook, payload: Payload): boolean {
  const { commands, unclear } = reading;
  if (unclear.length > 0 || (commands.length > 0 && !textsBeyondDoubt(reading, payload))) return false;
  // A `cd` that fails leaves the rest to run somewhere else, unless that follows by `&&`.
  if (/[;\n]|\|\|/.test(useOf(payload).shell ?? "") && !commands.every(({ cwd }) => isFolder(cwd))) return false;
  const commandsAreFiltered = hook.runs !== undefined || hook.if !== undefined;
  if (!commandsAreFiltered && !commands.every(touchesOnlyFiles)) return false;
  const covering = (key: Key) => {
    const globs = hook[key];
    const filter = globs && pathFilter(globs, hook, payload);
    const hasExceptions = globs?.some((glob) => glob.startsWith("!"));
    // A folder or a glob may hold more than can be seen, so it is covered only if anything in its place would be.
    return ({ path }: Access) =>
      filter !== undefined &&
      filter.matches(path) &&
      !(hasExceptions && (isFolder(path) || (commands.length > 0 && isGlob(path)))) &&
      (!isFolder(path) || filter.matches(`${path}/any/file`));
  };
  const [isReadable, isWritable] = [covering("reads"), covering("writes")];
  const [reads, writes] = [accessesFor("reads", reading), accessesFor("writes", reading)];
  return (
    ((hook.writes !== undefined && writes.length > 0) || (hook.reads !== undefined && reads.length > 0)) &&
    reading.accesses.every(({ kind }) => kind !== "mention" || commandsAreFiltered) &&
    writes.every(isWritable) &&
    reads.every((access) => isReadable(access) || isWritable(access))
  );
}

/** These take commands of their own, or touch files that only an archive names. */
const OPEN_ENDED = /^(less|more|most|view|vimdiff|[a-z]*tar|zip|unzip|patch)$/;
/** A script of sed that only prints, deletes or replaces. */
const PLAIN_SED = /^([\d,$]*[pd]|s\/[^/\\\n]*\/[^/\\\n]*\/g?)$/;

function touchesOnlyFiles(command: Command): boolean {
  const { written, program, args, parent } = command;
  if (written.includes("/") || parent || OPEN_ENDED.test(program) || changesSettings(command)) return false;
  if (/^(cd|pwd|echo|printf|true)$/.test(program)) return args[0] !== "-v";
  const sorted = sortedArguments(command);
  if (program.endsWith("sed"))
    return !sorted.has("-e -f --expression --file") && PLAIN_SED.test(sorted.operands[0]?.word ?? "");
  return sorted.row?.filesOnly === true;
}
