import type { Hook, Settings } from "../protocol/hook.js";
import type { Warning } from "../protocol/response.js";
import { DISABLED, SWITCHED_OFF } from "../state/disabled.js";
import { userOf } from "../state/folders.js";
import type { Store } from "../state/store.js";
import { discover, type Place, type Source } from "./discover.js";
import { chooseVersion, type Choice, type Stance } from "./in-force.js";
import type { Plugin } from "./plugins/load.js";
import type { Probe } from "./plugins/manifest.js";
import { formatProblem } from "./problem.js";
import { resolveHook, withServers } from "./resolve.js";
import type { ServerSpec } from "./spec.js";

export interface Layer extends Source, Choice {
  settings: Settings;
  /** Its own, then its plugins'. */
  hooks: Hook[];
  plugins: Plugin[];
  /** The files, other than its config, that trust in this layer binds. */
  bound: string[];
}

/** All that is configured for one place. */
export interface Config {
  layers: Layer[];
  /** The hooks of every layer and event, in order. */
  hooks: Hook[];
  /** The settings that are no one hook's: the outermost layer's. */
  settings: Settings;
  projectDir: string;
  /** What the user should know of the layers. */
  warnings: Warning[];
  /** The files that cannot be read and have no accepted version, each with its problem. */
  unusable: string[];
  /** Present if a JavaScript plugin has yet to be run to learn its hooks; until then they are read off its source. */
  learn?: (probe: Probe) => Promise<Config>;
}

export interface LoadOptions extends Place, Stance {
  /** Leave the global layer out. */
  workspaceOnly?: boolean;
  /** Without it, no plugin's code runs. */
  probe?: Probe;
}

export const DEFAULT_SETTINGS: Settings = {
  enabled: true,
  defaultTimeoutMs: 5000,
  sinkTimeoutMs: 1000,
  statusThrottleMs: 5000,
  cacheTtlMs: 0,
  deadlinesMs: {},
  contextBudget: 10_000,
  maxStopBlocks: 8,
  logLevel: "info",
  record: false,
  telemetry: false,
};

export async function loadConfig(options: LoadOptions, store: Store): Promise<Config> {
  const { sources, projectDir } = discover(options, store);
  const layers: Layer[] = [];
  const nameHook = uniqueNamer();
  let inherited = DEFAULT_SETTINGS;
  let servers: readonly ServerSpec[] = [];
  for (const source of sources.filter(({ scope }) => scope !== "global" || !options.workspaceOnly)) {
    const choice = await chooseVersion(source, options, store);
    const settings = settingsOf(source, choice, inherited);
    if (source.scope === "global") inherited = settings;
    const { version, record } = choice;
    const { compiled, file = "" } = version ?? {};
    const bound = new Set<string>();
    const home = userOf(options.env).home;
    const around = withServers(compiled?.servers ?? [], { source, file, settings, home, record, bound, servers });
    if (choice.trust !== "untrusted") servers = around.servers;

    const layerOff = whyOff(choice, settings);
    const plugins = compiled?.plugins.length
      ? await (
          await import("./plugins/load.js")
        ).loadPlugins(compiled.plugins, { around, store, off: layerOff, probe: options.probe })
      : [];
    const disabled = store.read(DISABLED, source.identity)?.ids ?? [];
    const hooks = [{ specs: compiled?.hooks ?? [], around }, ...plugins].flatMap(({ specs, around }) =>
      specs.map((spec) => {
        const id = nameHook(spec.id, source.identity + spec.signature);
        const off = layerOff ?? spec.off ?? (disabled.includes(id) ? SWITCHED_OFF : undefined);
        return resolveHook({ ...spec, id, off }, around);
      }),
    );
    layers.push({ ...source, ...choice, settings, hooks, plugins, bound: [...bound] });
  }
  const active = layers.filter(({ trust }) => trust !== "untrusted");
  return {
    layers,
    hooks: layers.flatMap(({ hooks }) => hooks),
    settings: active[0]?.settings ?? DEFAULT_SETTINGS,
    projectDir,
    warnings: layers.flatMap(warningsOf),
    unusable: active.flatMap(({ files: [file = ""], unreadable, version }) =>
      unreadable && !version ? formatProblem(file, unreadable) : [],
    ),
    learn: layers.some(({ plugins }) => plugins.some(({ unlearnt }) => unlearnt))
      ? (probe) => loadConfig({ ...options, probe }, store)
      : undefined,
  };
}

/** What leaves this machine or is kept on it is the user's choice, never a workspace's. */
function settingsOf(source: Source, { version }: Choice, inherited: Settings): Settings {
  const own = { ...inherited, ...version?.compiled.settings };
  return source.needsTrust ? { ...own, record: inherited.record, telemetry: inherited.telemetry } : own;
}

function whyOff({ trust }: Choice, settings: Settings): string | undefined {
  if (trust === "untrusted") return "its workspace is not trusted";
  return settings.enabled ? undefined : "its layer has enabled: false";
}

function warningsOf({ notices, version, trust, plugins }: Layer): Warning[] {
  if (trust === "untrusted") return notices;
  const own = version?.compiled.problems.map((problem) => ({ ...problem, file: version.file })) ?? [];
  const errors = [...own, ...plugins.flatMap(({ problems }) => problems)].filter(
    ({ severity }) => severity === "error",
  );
  return [
    ...notices,
    ...plugins.flatMap((plugin) => plugin.notices),
    ...errors.map((problem): Warning => ({
      code: "config",
      hook: problem.hook,
      message: formatProblem(problem.file, problem),
    })),
  ];
}

/** Gives a later duplicate a suffix. The hooks that one entry gives for several events share their id. */
function uniqueNamer(): (wanted: string, entry: string) => string {
  const byEntry = new Map<string, string>();
  const uses = new Map<string, number>();
  return (wanted, entry) => {
    let id = byEntry.get(entry) ?? wanted;
    while (!byEntry.has(entry) && uses.has(id)) {
      const count = (uses.get(wanted) ?? 1) + 1;
      uses.set(wanted, count);
      id = `${wanted}-${count}`;
    }
    if (!uses.has(id)) uses.set(id, 1);
    byEntry.set(entry, id);
    return id;
  };
}
