import { createHash } from "node:crypto";
import { keysOfConfigFile } from "../generated/validate-config.js";
import { eventNamed } from "../protocol/events.js";
import { isObject, isTooDeep } from "../protocol/json.js";
import { Checker, meantKey, show } from "./check.js";
import { compileEvents } from "./compile-events.js";
import { compilePlugins } from "./compile-plugins.js";
import { compileServers } from "./compile-servers.js";
import { compileSettings } from "./compile-settings.js";
import { parseConfig } from "./parse.js";
import type { Path, Problem, Report } from "./problem.js";
import type { Compiled, HookSpec, Tuning } from "./spec.js";

/** Compiles a config's text. `problem` means that nothing in it can be used. `tunings` are for a plugin's. */
export async function compile(
  file: string,
  text: string,
  tunings: readonly Tuning[] = [],
): Promise<Compiled | { problem: Problem }> {
  const document = await parseConfig(file, text);
  if ("problem" in document) return document;
  const data = document.data ?? {};
  if (!isObject(data)) return unusable(`holds ${show(data)}. Write keys and values, starting with "hooks".`);
  if (isTooDeep(data)) return unusable("is nested too deeply.");
  if (data.version !== undefined && data.version !== 1 && data.version !== "1") {
    return unusable(`has version ${show(data.version)}. This hookrun reads version 1.`);
  }

  const found: { path: Path; problem: Problem }[] = [];
  const report: Report = (severity, path, message, hook) => found.push({ path, problem: { severity, message, hook } });
  const top = new Checker(report, []);
  const misplaced: HookSpec[] = [];
  for (const [key, value] of Object.entries(data).filter(([name]) => !keysOfConfigFile.includes(name))) {
    const isEvent = !eventNamed(key).custom;
    if (isEvent) top.error(key, `the event "${key}" is at the top level. Move it under "hooks".`);
    else top.unknownKey(key, keysOfConfigFile);
    const events = isEvent ? { [key]: value } : meantKey(key, keysOfConfigFile) === "hooks" ? value : undefined;
    // A slip in the outline must not lift a guard: the critical hooks under it stay, and fail.
    if (isObject(events)) misplaced.push(...(await compileEvents(events, [key], () => {}, tunings, top.errors.at(-1))));
  }
  const section = top.object("hooks", data.hooks);
  const settings = compileSettings(section, top.object("hookSettings", data.hookSettings), report);
  const hooks = await compileEvents(section, ["hooks"], report, tunings);
  const servers = compileServers(top.object("mcpServers", data.mcpServers), report);
  const plugins = await compilePlugins(top.object("plugins", data.plugins), report);

  const locate = found.length + plugins.length > 0 ? await document.locator() : undefined;
  for (const plugin of plugins) plugin.line = locate?.(["plugins", "entries", plugin.name])?.line;
  const problems = found.map(({ path, problem }) => ({ ...problem, ...locate?.(path) }));
  problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return {
    digest: createHash("sha256").update(JSON.stringify(data)).digest("hex"),
    hooks: [...hooks, ...misplaced],
    servers,
    plugins,
    settings,
    problems,
  };
}

const unusable = (message: string): { problem: Problem } => ({ problem: { severity: "error", line: 1, message } });
