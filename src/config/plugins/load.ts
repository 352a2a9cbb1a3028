import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { buildId } from "../../protocol/build.js";
import { eventKey } from "../../protocol/events.js";
import { fingerprint } from "../../protocol/fingerprint.js";
import type { Script } from "../../protocol/hook.js";
import { sameJson } from "../../protocol/json.js";
import type { Warning } from "../../protocol/response.js";
import type { Format, Store } from "../../state/store.js";
import { formatProblem, type FileProblem } from "../problem.js";
import { bind, expanderOf, foldersOf, isElsewhere, withServers, type Surroundings } from "../resolve.js";
import type { HookSpec, PluginSpec } from "../spec.js";
import type { CompiledPlugin, Material } from "./compile.js";
import { manifestOf, type Manifest, type Probe } from "./manifest.js";
import { takeSnapshot, type Snapshot } from "./snapshot.js";

export interface Plugin {
  name: string;
  specs: HookSpec[];
  around: Surroundings;
  /** What approving its layer binds, beside scripts. Absent where trust does not bind it. */
  binding?: { path: string; snapshot: Snapshot };
  /** It is a module that may be run, and has to be, to learn its hooks. */
  unlearnt: boolean;
  problems: FileProblem[];
  notices: Warning[];
}

interface Layer {
  around: Surroundings;
  store: Store;
  /** Why none of its hooks run. */
  off?: string;
  probe?: Probe;
}

/** The version of a plugin that was last in force. `snapshot` is the lasting format; the rest spares the next call a parser. */
const ACCEPTED: Format<{ snapshot: Snapshot; build: string; material: Material; compiled: CompiledPlugin }> = {
  area: "plugins",
  version: 1,
  required: ["snapshot"],
};

/** Even a hook with a short timeout leaves its module this long to load for the first time. */
const MIN_LOAD_MS = 1000;

export const loadPlugins = (entries: readonly PluginSpec[], layer: Layer): Promise<Plugin[]> =>
  Promise.all(entries.map((entry) => new PluginLoader(entry, layer).load()));

/** Finds the version of one plugin that is in force, by the rules that hold for a config, and makes hooks of it. */
class PluginLoader {
  private readonly path: string;
  private readonly elsewhere: boolean;
  private readonly off: string | undefined;
  private readonly key: string;
  private readonly kept;
  private readonly problems: FileProblem[] = [];
  private readonly notices: Warning[] = [];

  constructor(
    private readonly entry: PluginSpec,
    private readonly layer: Layer,
  ) {
    const { around, store } = layer;
    this.path = resolve(dirname(around.file), expanderOf(around)(entry.path));
    this.elsewhere = isElsewhere(entry.path, this.path, around);
    this.off = layer.off ?? entry.off;
    this.key = `${entry.name} ${this.path}`;
    this.kept = store.read(ACCEPTED, this.key);
  }

  async load(): Promise<Plugin> {
    const { source, record, file } = this.layer.around;
    const onDisk = takeSnapshot(this.path);
    const path = relative(source.root, this.path);
    const isBound = source.needsTrust && !this.elsewhere && !this.off;
    const approved = isBound && record ? (record.plugins ?? []).filter((known) => known.path === path) : undefined;
    const isApproved = (snapshot: Snapshot) => approved?.some((known) => sameJson(known.snapshot, snapshot)) ?? true;

    const current = "problem" in onDisk ? undefined : onDisk;
    if ("problem" in onDisk)
      this.problems.push({
        file,
        line: this.entry.line,
        severity: "error",
        message: `plugin "${this.entry.name}": ${onDisk.problem}`,
      });
    else if (!isApproved(onDisk)) this.noteUnapproved();
    const earlier = [this.kept?.snapshot, ...(approved ?? []).map(({ snapshot }) => snapshot).reverse()];
    let plugin: Plugin | undefined;
    for (const snapshot of [current, ...earlier.filter((other) => !sameJson(other, current))]) {
      if (!plugin && snapshot && isApproved(snapshot)) plugin = await this.loadVersion(snapshot, current);
    }
    if (plugin && this.problems[0]) this.problems[0].message += " Its last accepted version stays in force.";
    plugin ??= await this.loadGuardsAlone();
    return { ...plugin, binding: isBound && current ? { path, snapshot: current } : undefined };
  }

  /** Undefined if this version does not parse. */
  private async loadVersion(snapshot: Snapshot, onDisk: Snapshot | undefined): Promise<Plugin | undefined> {
    const { name, tunings, config } = this.entry;
    if ("configs" in snapshot) {
      const configs = snapshot.configs.map(({ file, text }) => ({ file: this.absolute(file), text }));
      const compiled = await this.compile({ name, tunings, configs }, snapshot);
      return compiled && this.complete(compiled, this.surroundings(snapshot.root, configs[0]?.file));
    }

    const module = { plugin: name, file: this.absolute(snapshot.module), config };
    const around = this.surroundings(snapshot.root, module.file);
    // What the module imports today is checked too, even while an earlier version is in force.
    const files = new Set([
      ...snapshot.files,
      ...(onDisk && "module" in onDisk && onDisk.module === snapshot.module ? onDisk.files : []),
    ]);
    const scripts = [...files].map((file) => bind({ path: this.absolute(file), runner: "other" }, around));
    const timeouts = tunings.flatMap(({ options }) => (typeof options.timeoutMs === "number" ? options.timeoutMs : []));
    const manifest = await manifestOf({
      module,
      scripts,
      outline: snapshot.outline,
      variables: this.entry.env,
      cwd: around.source.root,
      env: { ...foldersOf(around), ...this.entry.env },
      timeoutMs: Math.max(MIN_LOAD_MS, ...(timeouts.length > 0 ? timeouts : [around.settings.defaultTimeoutMs])),
      settings: around.settings,
      store: this.layer.store,
      probe: this.off ? undefined : this.layer.probe,
    });
    const { registered, state, failure } = manifest;
    if (state === "unapproved") this.noteUnapproved();
    if (failure) {
      const message = [`The plugin "${name}" ${failure.cause}.`, failure.detail].filter(Boolean).join(" ");
      this.notices.push({ code: failure.code, hook: name, message });
    }
    const compiled = await this.compile({ name, tunings, module, registered, presumed: state !== "known" }, snapshot);
    return compiled && this.complete(compiled, around, { ...manifest, scripts });
  }

  private async loadGuardsAlone(): Promise<Plugin> {
    const { name, tunings } = this.entry;
    const [problem] = this.problems;
    const unusable = problem ? formatProblem(problem.file, problem) : "Its plugin has not been approved.";
    const needed = tunings.some(({ options }) => options.critical);
    const compiled = needed ? await this.compile({ name, tunings, unusable }) : undefined;
    return this.complete(compiled ?? { specs: [], servers: [], settings: {}, problems: [] }, this.layer.around);
  }

  private async compile(material: Material, snapshot?: Snapshot): Promise<CompiledPlugin | undefined> {
    const { kept } = this;
    if (kept?.build === buildId() && sameJson([kept.snapshot, kept.material], [snapshot, material]))
      return kept.compiled;
    const compiled = await (await import("./compile.js")).compilePlugin(material);
    if ("problem" in compiled) return void this.problems.push(compiled.problem);
    if (snapshot) this.layer.store.write(ACCEPTED, this.key, { snapshot, build: buildId(), material, compiled });
    return compiled;
  }

  private complete(compiled: CompiledPlugin, outer: Surroundings, module?: Manifest & { scripts: Script[] }): Plugin {
    const { name, env, tunings } = this.entry;
    const around = withServers(compiled.servers, { ...outer, settings: { ...outer.settings, ...compiled.settings } });
    const off = this.off ?? (around.settings.enabled ? undefined : "its plugin has enabled: false");
    const specs = compiled.specs.map((spec) => ({
      ...spec,
      plugin: name,
      off: off ?? spec.off,
      env: { ...spec.env, ...env },
      ...(spec.action.kind === "module" && {
        action: { ...spec.action, failure: module?.failure },
        scripts: module?.scripts,
      }),
    }));
    const isComplete = this.problems.length === 0 && (!module || module.state === "known");
    const idle = tunings.filter(
      ({ event }) => isComplete && !specs.some((spec) => eventKey(spec.event) === eventKey(event)),
    );
    const problems = idle.map(({ event, options }): FileProblem => ({
      file: this.layer.around.file,
      line: this.entry.line,
      severity: options.critical ? "error" : "warning",
      message: `plugin "${name}" has no hook on ${event}, so what its entry sets there has no effect. Remove it.`,
    }));
    if (isComplete && specs.length + compiled.problems.length === 0)
      problems.push({ file: around.file, severity: "warning", message: `plugin "${name}" has no hooks.` });
    return {
      name,
      specs,
      around,
      unlearnt: !off && module?.state === "unlearnt",
      problems: off ? [] : [...this.problems, ...compiled.problems, ...problems],
      notices: off ? [] : this.notices,
    };
  }

  private surroundings(root: string, file = this.path): Surroundings {
    const { around, store } = this.layer;
    const { name } = this.entry;
    const data = join(
      store.folder,
      "plugin-data",
      `${name.replaceAll("/", "-")}-${fingerprint(around.source.identity)}`,
    );
    if (!this.off && !existsSync(data)) store.change(() => mkdirSync(data, { recursive: true, mode: 0o700 }));
    const plugin = { root: this.absolute(root), data, elsewhere: this.elsewhere };
    return { ...around, file, plugin, bound: this.off ? new Set() : around.bound };
  }

  private noteUnapproved(): void {
    const { root } = this.layer.around.source;
    const message = `The plugin "${this.entry.name}" has changed, and nothing new of it runs. To review the change, run \`hookrun trust\` in ${root}.`;
    if (this.notices.length === 0) this.notices.push({ code: "unapproved", message });
  }

  private absolute(file: string): string {
    return resolve(dirname(this.path), file);
  }
}
