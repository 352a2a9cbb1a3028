import type { Effects } from "../protocol/effects.js";
import { isGlob } from "./glob.js";
import { statOf } from "./paths.js";
import type { Access, Reading } from "./reading.js";
import { isKnown, shown } from "./word.js";

/** The part of a reading that hooks, conditions and people are shown. */
export function effectsOf(reading: Reading): Effects {
  const pathsOf = (kind: Access["kind"]) => distinct(accessesOf(reading, kind).map(({ path }) => shown(path)));
  return {
    commands: reading.commands
      .filter(({ program }) => isKnown(program))
      .map(({ program, args, cwd }) => ({ program, args: args.map(shown), cwd: shown(cwd) })),
    reads: pathsOf("read"),
    writes: pathsOf("write"),
    deletes: pathsOf("delete"),
    unclear: distinct(reading.unclear.map(({ text }) => text)),
  };
}

/** The uses of files on this machine. A mention counts as a read if there is such a file. */
export const accessesOf = ({ accesses }: Reading, ...kinds: Access["kind"][]): Access[] =>
  accesses.filter(({ kind, path, remote }) => {
    if (remote || kind !== "mention") return !remote && kinds.includes(kind);
    return kinds.includes("read") && isKnown(path) && !isGlob(path) && statOf(path)?.isFile();
  });

const distinct = (texts: string[]): string[] => [...new Set(texts)];
