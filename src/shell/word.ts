// A word is a plain string. A part of it that is not known before the command runs, such as `$X`, keeps its text, but
// with each ASCII character moved to a lone surrogate. Such a part survives joining, splitting and being parsed again
// as the code of `sh -c`, and can never be taken for syntax, an option or a slash.

const FIRST_MARK = 0xdc00;
const MARKED = /[\udc00-\udc7f]/u;
const MAX_KEPT_CHARS = 200;

/** A value that is not known, standing for the text that produces it. */
export const unknown = (text: string): string =>
  shown(text.slice(0, MAX_KEPT_CHARS))
    .toWellFormed()
    .replace(/[^\x80-\uffff]/g, (character) => String.fromCharCode(FIRST_MARK + character.charCodeAt(0)));

export const isKnown = (word: string): boolean => !MARKED.test(word);

/** Where the first unknown part of a word starts, or -1. */
export const firstUnknown = (word: string): number => word.search(MARKED);

/** A word for people and hooks, with its unknown parts as they were written. */
export const shown = (word: string): string =>
  word.replace(/[\udc00-\udc7f]/gu, (mark) => String.fromCharCode(mark.charCodeAt(0) - FIRST_MARK));

/** Text from outside, which must not bring marks of its own. Bash drops a NUL byte. */
export const fromOutside = (text: string): string => text.toWellFormed().replaceAll("\0", "");

/** What a program prints, when nothing is known about it. */
export const UNKNOWN_OUTPUT = unknown("$(...)");

/** Stands for what a file holds, so that the file can still be read if that text is run as code. */
export const contentsOf = (path: string): string => unknown(`$(< ${path})`);

/** The reverse of `contentsOf`. */
export function fileBehind(word: string): string | undefined {
  const path = firstUnknown(word) === 0 ? /^\$\(< ([^()]*)\)$/.exec(shown(word))?.[1] : undefined;
  return path === undefined || /^\/[^$]*$/.test(path) ? path : unknown(path);
}

export const baseName = (path: string): string => {
  const trimmed = path.endsWith("/") ? path.slice(0, -1) : path;
  return trimmed.slice(trimmed.lastIndexOf("/") + 1);
};
