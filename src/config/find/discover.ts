import { existsSync } from "node:fs";
import { basename, dirname, resolve, sep } from "node:path";
import type { Env } from "../../base/env.js";
import { HookrunError } from "../../protocol/errors.js";
import type { Scope } from "../../protocol/hook.js";
import { configFolder } from "../../state/folders.js";
import type { Store } from "../../state/store.js";
import { packageHasConfig } from "../parse/read-text.js";
import { TRUST } from "../trust/record.js";
import { CONFIG_NAMES, RC_NAMES, WORKSPACE_PLACES } from "./file-names.js";
import { withMainCheckouts } from "./main-checkout.js";
import { ancestry, type Folder } from "./repository.js";

/** Where a layer comes from. */
export interface LayerSource {
  scope: Scope;
  /** Names the layer in stored state. */
  identity: string;
  /** Where its hooks run. */
  root: string;
  /** Where `files` globs start, if not at the root: in a worktree that borrows its main checkout's config. */
  filesRoot?: string;
  /**
   * The config files found, by precedence. Only the first is read. The list is empty for a layer that has only rules,
   * or only a record of trust.
   */
  files: string[];
  /** Where cosmiconfig looks for the config, in order. Absent if the file was named. */
  search?: { folder: string; places: string[] };
  rules?: string;
  needsTrust: boolean;
}

/** What decides which configs apply. */
export interface ConfigLocation {
  env: Env;
  /** The folder of the event. Workspaces are found from here upward. */
  cwd: string;
  /** The folder in which the agent was started, which the model's `cd` does not move. Also searched upward. */
  projectDir?: string;
  /** Replaces all discovery. */
  configFile?: string;
}

/**
 * The layers of a location in order, global first, and the project folder. This runs on every call, so it only lists
 * the files that exist; one that turns out to be new or changed is then loaded through cosmiconfig.
 */
export function discover(location: ConfigLocation, store: Store): { sources: LayerSource[]; projectDir: string } {
  const foldersAbove = (start: string) => withMainCheckouts(ancestry(start), location.projectDir, store);
  const here = foldersAbove(location.cwd);
  const folders =
    location.projectDir && location.projectDir !== location.cwd
      ? [...foldersAbove(location.projectDir), ...here]
      : here;
  const workspaces = new Map<string, LayerSource>();
  for (const folder of location.configFile ? [] : new Set(folders)) {
    const source = workspaceAt(folder, store);
    if (source) workspaces.set(source.identity, source);
  }
  const marked = here.findLast(({ top, identity }) => top || workspaces.has(identity)) ?? here.at(-1);
  const projectDir =
    location.projectDir && existsSync(location.projectDir) ? location.projectDir : (marked?.path ?? location.cwd);
  const sources = location.configFile
    ? [explicit(location.configFile)]
    : [...globalAt(location.env, projectDir), ...workspaces.values()];
  return { sources, projectDir };
}

function globalAt(env: Env, projectDir: string): LayerSource[] {
  const { files, rules } = contentsOf(configFolder(env));
  return files.length > 0 || rules
    ? [
        {
          scope: "global",
          identity: configFolder(env),
          root: projectDir,
          files,
          search: { folder: configFolder(env), places: CONFIG_NAMES },
          rules,
          needsTrust: false,
        },
      ]
    : [];
}

function workspaceAt({ path, identity }: Folder, store: Store): LayerSource | undefined {
  const own = contentsOf(below(path, ".hookrun"));
  const files = [
    ...own.files,
    ...existing(path, RC_NAMES),
    ...existing(path, ["package.json"]).filter(packageHasConfig),
  ];
  const source: LayerSource = {
    scope: "workspace",
    identity,
    root: path,
    files,
    search: { folder: path, places: WORKSPACE_PLACES },
    rules: own.rules,
    needsTrust: true,
  };
  if (files.length > 0) return source;
  // A config that is not committed is missing from a worktree, and its guards must hold there too.
  const main = identity === path ? undefined : workspaceAt({ path: identity, identity, top: false }, store);
  if (main?.files[0]) return { ...main, filesRoot: path };
  return own.rules || store.has(TRUST, identity) ? source : undefined;
}

function explicit(file: string): LayerSource {
  if (!existsSync(file)) throw new HookrunError("config", `The config file ${file} does not exist.`);
  const folder = dirname(resolve(file));
  const inWorkspace = basename(folder) === ".hookrun";
  const [root, rules] = inWorkspace ? [dirname(folder), contentsOf(folder).rules] : [folder];
  return { scope: "workspace", identity: file, root, files: [file], rules, needsTrust: false };
}

function contentsOf(folder: string): { files: string[]; rules?: string } {
  return existsSync(folder)
    ? { files: existing(folder, CONFIG_NAMES), rules: existing(folder, ["rules"])[0] }
    : { files: [] };
}

const existing = (folder: string, names: string[]): string[] =>
  names.map((name) => below(folder, name)).filter((path) => existsSync(path));

/**
 * Joins two paths without the normalising of `path.join`, which is slow until the JIT has compiled it. Discovery joins
 * dozens of paths on every call.
 */
const below = (folder: string, name: string): string => (folder.endsWith(sep) ? folder + name : folder + sep + name);
