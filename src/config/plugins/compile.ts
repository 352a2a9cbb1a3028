import { eventKey } from "../../protocol/events.js";
import type { Action, Module, Registration, Settings } from "../../protocol/hook.js";
import { present } from "../../protocol/json.js";
import { readEventName } from "../compile-events.js";
import { compileHook } from "../compile-hook.js";
import { compile } from "../compile.js";
import type { FileProblem, Report } from "../problem.js";
import type { HookSpec, ServerSpec, Tuning } from "../spec.js";

/** All that a plugin's hooks are made from. */
export type Material = { name: string; tunings: Tuning[] } & (
  | { configs: { file: string; text: string }[] }
  /** `presumed`: the module has not confirmed these. */
  | { module: Module; registered: Registration[]; presumed: boolean }
  /** Nothing of it can be used, so only the guards that its entry asks for are left, as hooks that fail. */
  | { unusable: string }
);

export interface CompiledPlugin {
  specs: HookSpec[];
  servers: ServerSpec[];
  settings: Partial<Settings>;
  problems: FileProblem[];
}

export async function compilePlugin(material: Material): Promise<CompiledPlugin | { problem: FileProblem }> {
  if ("configs" in material) return compileConfigs(material);
  const { name, tunings } = material;
  const problems: FileProblem[] = [];
  const given = "module" in material ? material.registered : [];
  const isSure = "module" in material && !material.presumed;
  const guards = tunings
    .filter(
      ({ event, options }) =>
        options.critical === true && !given.some((other) => eventKey(other.event) === eventKey(event)),
    )
    .map(({ event }): Registration => ({ event, options: {} }));
  const report: Report = (severity, _, message, hook) => {
    if (isSure) problems.push({ file: material.module.file, severity, message, hook });
  };

  const specs: HookSpec[] = [];
  const counts = new Map<string, number>();
  for (const { event: written, options } of isSure ? given : [...given, ...guards]) {
    const { event, eventError } = readEventName(written);
    const index = counts.get(eventKey(written)) ?? 0;
    counts.set(eventKey(written), index + 1);
    const id = typeof options.id === "string" ? `${name}/${options.id}` : name;
    if (eventError) report("error", [], eventError, id);
    const action: Action =
      "module" in material
        ? { kind: "module", ...material.module, index }
        : { kind: "invalid", problem: material.unusable };
    const compiled = await compileHook(
      { config: { ...options, id }, path: [], event, eventError, action, tunings },
      report,
    );
    // The first handler of each event shares the plugin's name, as the events of a sink share one id.
    specs.push(...compiled.map((spec) => ({ ...spec, signature: `${id} ${index}` })));
  }
  return { specs, servers: [], settings: {}, problems };
}

async function compileConfigs({
  name,
  tunings,
  configs,
}: Extract<Material, { configs: unknown }>): Promise<CompiledPlugin | { problem: FileProblem }> {
  const plugin: CompiledPlugin = { specs: [], servers: [], settings: {}, problems: [] };
  for (const [index, { file, text }] of configs.entries()) {
    const compiled = await compile(file, text, tunings);
    if ("problem" in compiled) return { problem: { ...compiled.problem, file } };
    const { enabled, defaultTimeoutMs, sinkTimeoutMs, cacheTtlMs, ...others } = compiled.settings;
    Object.assign(plugin.settings, present({ enabled, defaultTimeoutMs, sinkTimeoutMs, cacheTtlMs }));
    plugin.servers.push(...compiled.servers);
    plugin.specs.push(
      ...compiled.hooks.map((spec) => ({
        ...spec,
        id: `${name}/${spec.id}`,
        signature: `${name} ${index} ${spec.signature}`,
      })),
    );
    plugin.problems.push(
      ...compiled.problems.map((problem) => ({ ...problem, file, hook: problem.hook && `${name}/${problem.hook}` })),
    );
    if (Object.keys(others).length > 0) {
      const message =
        "a plugin may set only enabled, defaultTimeout, timeout_ms and cached_ttl. Move its other settings to your config.";
      plugin.problems.push({ file, severity: "warning", message });
    }
    if (compiled.plugins.length > 0)
      plugin.problems.push({
        file,
        severity: "error",
        message: "a plugin cannot have plugins. List them in your config.",
      });
  }
  return plugin;
}
