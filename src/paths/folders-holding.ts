import { parse, resolve, sep } from "node:path";
import { namesOf } from "./names.js";
import { statsOf } from "./stats.js";

/**
 * The innermost real folder on the way to each spelling of a path, which is the path itself if that is a folder. Links
 * are looked into only if there is one on the way.
 */
export async function foldersHolding(absolute: string): Promise<string[]> {
  const { folder, stopsAtLink } = descend(resolve(absolute));
  if (!stopsAtLink && !absolute.includes("..")) return [folder];
  const { spellingsOf } = await import("./links.js");
  return [...new Set(spellingsOf(absolute).map((spelling) => descend(spelling).folder))];
}

function descend(path: string): { folder: string; stopsAtLink: boolean } {
  const { root } = parse(path);
  let folder = root;
  for (const name of namesOf(path.slice(root.length))) {
    const next = folder === root ? root + name : folder + sep + name;
    const stats = statsOf(next);
    if (!stats?.isDirectory()) return { folder, stopsAtLink: stats?.isSymbolicLink() === true };
    folder = next;
  }
  return { folder, stopsAtLink: false };
}
