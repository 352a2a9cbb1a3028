import { readdirSync } from "node:fs";
import { join } from "node:path";
import { escapeLine } from "../base/text.js";
import { discover, discoverTouched, type ConfigLocation, type LayerSource } from "../config/find/discover.js";
import { userStore } from "./location.js";
import { shortPath } from "./terminal/style.js";

const MAX_FOLDERS = 5000;
const MAX_NAMED = 3;

/** The workspaces below the project's folder, such as the packages of a monorepo. Each is trusted on its own. */
export function nestedWorkspaces(location: ConfigLocation): LayerSource[] {
  const store = userStore(true);
  const known = discover(location, store);
  return discoverTouched([foldersBelow(known.projectDir)], known, store);
}

/** What to do where no config applies. */
export function adviceWithoutConfig(location: ConfigLocation): string {
  const roots = nestedWorkspaces(location).map(({ root }) => escapeLine(shortPath(root)));
  if (roots.length === 0) return "`hookrun init` writes one.";
  const named = roots.slice(0, MAX_NAMED).join(", ") + (roots.length > MAX_NAMED ? " and others" : "");
  return `There is one in ${named}, for the calls that touch its files. Run this command there.`;
}

/** The nearest folders first, without hidden ones and `node_modules`. */
function foldersBelow(top: string): string[] {
  const folders = [top];
  for (const folder of folders) {
    if (folders.length >= MAX_FOLDERS) break;
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(join(folder, entry.name));
    } catch {
      // A folder that cannot be listed has nothing that an agent could touch.
    }
  }
  return folders.slice(1, MAX_FOLDERS);
}
