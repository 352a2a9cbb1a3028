import { readdirSync, type Dirent } from "node:fs";
import { statOf } from "./paths.js";

/** How many folders one glob may list, and how many matches are kept. The glob itself always counts as a path too. */
const MAX_FOLDERS = 200;
const MAX_MATCHES = 1000;

const ANYTHING = "[^]*";

export const isGlob = (word: string): boolean => /[*?]|\[[^/]{1,64}\]/.test(word);

/** The source of a regular expression for a shell pattern. Slashes are ordinary characters in it. */
export const patternSource = (pattern: string): string =>
  pattern.replace(/\*+|\?|\[([!^]?)([^\]\\[]{1,64})\]|[.+^${}()|[\]\\]/g, (found, negated?: string, set?: string) => {
    if (set !== undefined) return `[${negated ? "^" : ""}${set.replace(/(.)-(.)/gs, inOrder)}]`;
    return found.startsWith("*") ? ANYTHING : found === "?" ? "." : `\\${found}`;
  });

/** A regular expression refuses a range that runs backwards, where the shell matches nothing. */
const inOrder = (range: string, from: string, to: string): string => (from <= to ? range : "\\u0000");

/** What stands between two stars is taken at its first place and never tried again, so no pattern can be slow. */
export function patternOf(pattern: string): RegExp {
  const [first = "", ...pieces] = patternSource(pattern).split(ANYTHING);
  const last = pieces.pop();
  const middle = pieces.map((piece, index) => `(?=(.*?${piece}))(?:\\${index + 1})`).join("");
  return new RegExp(`^${first}${middle}${last === undefined ? "" : `.*${last}`}$`, "s");
}

/**
 * The files that an absolute glob matches now. As in bash, a wildcard does not match a leading dot. Unless `isDeep`,
 * `**` is taken as no folder at all.
 */
export function matchesOnDisk(glob: string, isDeep = false): string[] {
  const listings = new Map<string, Dirent[]>();
  const entriesIn = (folder: string): Dirent[] => {
    if (!listings.has(folder) && listings.size < MAX_FOLDERS) listings.set(folder, list(folder || "/"));
    return listings.get(folder) ?? [];
  };
  let found = [""];
  for (const segment of glob.split("/").slice(1)) {
    if (segment === "**") {
      // The list grows while it is walked, so the nearest folders come first.
      for (const folder of isDeep ? found : [])
        for (const entry of entriesIn(folder).filter(isOwnFolder)) found.push(`${folder}/${entry.name}`);
      continue;
    }
    const pattern = isGlob(segment) ? patternOf(segment) : undefined;
    const fits = ({ name }: Dirent) => pattern?.test(name) && (segment.startsWith(".") || !name.startsWith("."));
    found = found
      .flatMap((folder) =>
        (pattern ? entriesIn(folder).filter(fits) : [{ name: segment }]).map(({ name }) => `${folder}/${name}`),
      )
      .slice(0, MAX_MATCHES);
  }
  return isGlob(glob.slice(glob.lastIndexOf("/"))) ? found : found.filter(statOf);
}

const isOwnFolder = (entry: Dirent): boolean => entry.isDirectory() && !/^(\.git|node_modules)$/.test(entry.name);

function list(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
