import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { fingerprint } from "../protocol/fingerprint.js";
import type { Action, Hook, Script, Settings } from "../protocol/hook.js";
import type { Source } from "./discover.js";
import { ancestry } from "./repository.js";
import type { HookSpec } from "./spec.js";
import type { TrustRecord } from "./trust.js";

/** What a layer adds to its specs. */
export interface Surroundings {
  source: Source;
  file: string;
  settings: Settings;
  home: string;
  record?: TrustRecord;
  /** Collects the files that trust binds. */
  bound: Set<string>;
}

/** Completes a spec: absolute paths, inherited defaults, and the approved digests of its scripts. */
export function resolveHook({ signature, ...spec }: HookSpec, around: Surroundings): Hook {
  const { source, file, settings } = around;
  const folders = {
    HOOKRUN_PROJECT_DIR: source.root,
    CLAUDE_PROJECT_DIR: source.root,
    HOOKRUN_CONFIG_DIR: dirname(file),
  };
  const expand = expander({ ...folders, HOME: around.home });
  const cwd = spec.cwd === undefined ? source.root : resolve(source.root, expand(spec.cwd));
  return {
    ...spec,
    key: fingerprint(source.identity + signature + spec.event),
    scope: source.scope,
    file,
    root: source.root,
    filesRoot: source.filesRoot,
    cwd,
    env: { ...folders, ...spec.env },
    action: expandAction(spec.action, expand),
    scripts: spec.scripts.flatMap((script) => resolveScript(script, cwd, expand, around)),
    timeoutMs: spec.timeoutMs ?? (spec.sink ? settings.sinkTimeoutMs : settings.defaultTimeoutMs),
    cacheTtlMs: spec.cacheTtlMs ?? settings.cacheTtlMs,
    settings,
  };
}

type Expand = (text: string) => string;

/** Fills in `~/` and the variables that name folders. Nothing from a payload is among them. */
function expander(variables: Record<string, string>): Expand {
  return (text) =>
    text.replace(/^~(?=\/|$)|\$\{(\w+)\}|\$(\w+)/g, (whole, braced?: string, bare?: string) => {
      const name = braced ?? bare ?? "HOME";
      return Object.hasOwn(variables, name) ? (variables[name] ?? whole) : whole;
    });
}

/** A program with `args` has no shell to expand them. */
function expandAction(action: Action, expand: Expand): Action {
  if (action.kind !== "command" || !action.args) return action;
  // A shell expands its own code, and a folder's name pasted into it would be read as code.
  const args = action.args.map((arg, index, all) => (/^-[a-z]*c$/.test(all[index - 1] ?? "") ? arg : expand(arg)));
  return { ...action, command: expand(action.command), args };
}

function resolveScript(script: Script, cwd: string, expand: Expand, { source, record, bound }: Surroundings): Script[] {
  const gitRoot = () => ancestry(cwd).findLast(({ top }) => top)?.path ?? cwd;
  const written = script.path.replace("${PWD}", ".");
  // What only the running shell can work out is neither bound nor checked.
  if (
    /[$`]/.test(
      written.replace(/\$\{?(HOME|\w+_(DIR|ROOT))\}?/g, (name) =>
        expand(name) === name && !name.includes("GIT_ROOT") ? name : "",
      ),
    )
  )
    return [];
  const path = resolve(cwd, expand(written).replace("${HOOKRUN_GIT_ROOT}", gitRoot));
  const elsewhere = (isAbsolute(written) || /^(~|\$\{?HOME\b)/.test(written)) && !path.startsWith(source.root + sep);
  if (!source.needsTrust || elsewhere) return [{ ...script, path }];
  bound.add(path);
  const name = relative(source.root, path);
  return [{ ...script, path, approved: record && (Object.hasOwn(record.scripts, name) ? record.scripts[name] : []) }];
}
