import { isAbsolute, relative, sep } from "node:path";
import chalk, { Chalk, chalkStderr } from "chalk";
import { userOf } from "../../state/folders.js";
import { currentFolder } from "../location.js";

const plain = process.env.NO_COLOR ? new Chalk({ level: 0 }) : undefined;

/** Colours for stdout and for stderr. */
export const style = plain ?? chalk;
export const styleStderr = plain ?? chalkStderr;

/** A path as a person would type it from here. */
export function shortPath(path: string): string {
  const fromHere = relative(currentFolder(), path);
  if (!fromHere.startsWith("..") && !isAbsolute(fromHere)) return fromHere || ".";
  const { home } = userOf(process.env);
  return path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));
