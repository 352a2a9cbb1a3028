import { readlinkSync } from "node:fs";
import { parse, resolve, sep } from "node:path";
import { namesOf } from "./names.js";
import { statsOf } from "./stats.js";

/** No system opens a longer path, so only a program that normalises it first can use one. */
export const MAX_PATH_CHARS = 4096;
/** Linux gives up after 40 links, macOS after 32 and Windows after 63. */
const MAX_LINKS = 64;

/**
 * Where a write to the path would land. Links are followed, dangling ones too, and `..` leaves the folder that a link
 * led to, as in the kernel. A name that is missing or cannot be read counts as a plain folder. It never throws.
 */
export const realPath = (absolute: string): string => follow(absolute).real;

/**
 * Each place where a write to the path may land. There are two if `..` follows a link, because some programs hand the
 * path to the kernel and others normalise it first.
 */
export const landingsOf = (absolute: string): string[] => [...new Set(readingsOf(absolute).map(realPath))];

/** The normalised path as written, then at each link on its way, and where it lands, without repeats. */
export function spellingsOf(absolute: string): string[] {
  const followed = readingsOf(absolute).map(follow);
  return [...new Set([resolve(absolute), ...followed.flatMap(({ atLinks, real }) => [...atLinks, real])])];
}

const readingsOf = (absolute: string): string[] => [...new Set([absolute, resolve(absolute)])];

function follow(absolute: string): { real: string; atLinks: string[] } {
  // Windows itself normalises a path before it looks at any link.
  const path = absolute.length > MAX_PATH_CHARS || sep === "\\" ? resolve(absolute) : absolute;
  let { root } = parse(path);
  const ahead = namesOf(path.slice(root.length)).reverse();
  const behind: string[] = [];
  const atLinks: string[] = [];
  // How many names of `behind` are known to exist. Nothing is looked up below a missing one, which keeps the cost linear.
  let existing = 0;
  let links = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    if (name === "..") {
      behind.pop();
      existing = Math.min(existing, behind.length);
      continue;
    }
    behind.push(name);
    if (existing < behind.length - 1) continue;
    const here = root + behind.join(sep);
    const entry = entryAt(here);
    if (!entry) continue;
    if (entry.target === undefined || ++links > MAX_LINKS) {
      existing++;
      continue;
    }
    if (!ahead.includes("..")) atLinks.push([here, ...ahead.toReversed()].join(sep));
    behind.pop();
    const targetRoot = parse(entry.target).root;
    if (targetRoot) [root, behind.length, existing] = [targetRoot, 0, 0];
    ahead.push(...namesOf(entry.target.slice(targetRoot.length)).reverse());
  }
  return { real: root + behind.join(sep), atLinks };
}

/** Undefined if nothing can be found there. Only a link has a `target`. */
function entryAt(path: string): { target?: string } | undefined {
  try {
    const stats = statsOf(path);
    return stats && (stats.isSymbolicLink() ? { target: readlinkSync(path) } : {});
  } catch {
    return undefined;
  }
}
