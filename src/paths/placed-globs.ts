import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { GlobList } from "./glob-list.js";
import type { Glob } from "./glob.js";
import { landingsOf, MAX_PATH_CHARS, realPath, spellingsOf } from "./links.js";
import { isWithin, namesOf, partBelow } from "./names.js";

/** The real paths of the folders that globs start from. */
export interface Place {
  root: string;
  home: string;
}

interface PlacedGlob {
  glob: Glob;
  /** The folder in which matching starts. */
  base: string;
  /** The path that the glob's leading names spell out, such as `dist` of `dist/**`. */
  fixed: string;
  /** `fixed` as written and through links. */
  fixedSpellings: string[];
}

/** A list of globs, seen from one root. It holds the two rules: what a denial covers, and what an approval does. */
export class PlacedGlobs {
  private readonly wanted: PlacedGlob[];
  private readonly excepted: PlacedGlob[];

  constructor({ wanted, excepted }: GlobList, place: Place) {
    this.wanted = wanted.map((glob) => placed(glob, place));
    this.excepted = excepted.map((glob) => placed(glob, place));
  }

  /**
   * The rule of a denial: one spelling of the file is wanted and not excepted. An exception follows no link of its own,
   * so that a link cannot extend it to a guarded file.
   */
  coversAny(spellings: readonly string[]): boolean {
    return throughLinksOf(this.wanted, spellings).some((path) => {
      const covers = (glob: PlacedGlob) => reaches(glob, path, spellings);
      return this.wanted.some(covers) && !this.excepted.some(covers);
    });
  }

  /**
   * The rule of an approval: wherever the file may really lie is wanted, below the folder in which the glob starts. An
   * exception is a denial here, so it holds for every spelling.
   */
  coversSurely(absolute: string): boolean {
    const isWanted = (path: string) =>
      // Links cannot be looked up in a longer path.
      path.length < MAX_PATH_CHARS && this.wanted.some((glob) => isWithin(glob.base, path) && reaches(glob, path, []));
    if (!landingsOf(absolute).every(isWanted)) return false;
    const spellings = this.excepted.length > 0 ? spellingsOf(absolute) : [];
    return !throughLinksOf(this.excepted, spellings).some((path) =>
      this.excepted.some((glob) => reaches(glob, path, spellings)),
    );
  }

  /** Whether the fixed part of a wanted glob is this folder or lies inside it. */
  startsWithin(folder: string): boolean {
    return this.wanted.some(
      ({ glob, base, fixed, fixedSpellings }) =>
        !glob.floats &&
        (fixed !== base || glob.from !== "root" || glob.start !== "") &&
        fixedSpellings.some((path) => isWithin(folder, path)),
    );
  }
}

function placed(glob: Glob, place: Place): PlacedGlob {
  const base = resolve(glob.from === "home" ? place.home : place.root, glob.start);
  let fixed = base;
  for (const { text, isPlain } of glob.leading) {
    // A name such as `[id]` is a wildcard, unless there is a folder of that name.
    if (!isPlain && !existsSync(join(fixed, text))) break;
    fixed = join(fixed, text);
  }
  return { glob, base, fixed, fixedSpellings: fixed === base ? [base] : spellingsOf(fixed) };
}

/** Adds the spellings that the globs would give a file: `~/.aws/config` for `~/dotfiles/aws/config`. */
function throughLinksOf(globs: readonly PlacedGlob[], spellings: readonly string[]): string[] {
  const all = new Set(spellings);
  for (const { fixed, fixedSpellings } of globs) {
    for (const target of fixedSpellings.slice(1)) {
      for (const rest of spellings.map((path) => partBelow(target, path))) {
        if (rest !== undefined) all.add(join(fixed, rest));
      }
    }
  }
  return [...all];
}

/** Outside its base, only a glob that floats can match, and it is tested against the whole path. */
function reaches({ glob, base }: PlacedGlob, path: string, spellings: readonly string[]): boolean {
  const rest = partBelow(base, path) ?? partBelowLinkTo(base, path, spellings) ?? (glob.floats ? path : undefined);
  return rest !== undefined && glob.matches(namesOf(rest));
}

/** The part of a path that follows a link to the folder, as when the project was opened through one. */
const partBelowLinkTo = (folder: string, path: string, spellings: readonly string[]): string | undefined =>
  spellings
    .map((other) => partBelow(folder, other))
    .find((rest) => rest && path.endsWith(sep + rest) && realPath(path.slice(0, -rest.length)) === folder);
