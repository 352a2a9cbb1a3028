import { existsSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import type { LayerSource } from "../find/discover.js";
import { takeSnapshot, type PluginOnDisk } from "./snapshot.js";

export interface PluginPlace {
  path: string;
  onDisk: PluginOnDisk;
  /** A git worktree lacks the plugin, and `path` is that of the main checkout's copy. */
  borrowed?: boolean;
  /** Present if the plugin is a package that has yet to be installed: the command that does it, and where. */
  install?: string;
}

const INSTALLERS = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
] as const;

/** Finds the plugin that an entry names. A worktree lacks what is not committed, and its guards must hold there. */
export function findPlugin(path: string, { needsTrust, identity, root }: LayerSource, elsewhere: boolean): PluginPlace {
  const onDisk = takeSnapshot(path);
  if (!("problem" in onDisk)) return { path, onDisk };
  if (needsTrust && identity !== root && !elsewhere) {
    const inMainCheckout = resolve(identity, relative(root, path));
    const copy = takeSnapshot(inMainCheckout);
    if (!("problem" in copy)) return { path: inMainCheckout, onDisk: copy, borrowed: true };
  }
  const [project = "", inPackages] = path.split(`${sep}node_modules${sep}`);
  if (inPackages === undefined || existsSync(path)) return { path, onDisk };
  const installer = INSTALLERS.find(([lockFile]) => existsSync(join(project, lockFile)))?.[1] ?? "npm";
  const install = `\`${installer} install\` in ${project}`;
  return { path, onDisk: { problem: `${path} does not exist. Run ${install}.` }, install };
}
