import { constants, copyFileSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { flawForCopilot } from "../../../agents/copilot/claude-settings.js";
import { hooksIn, type FoundHook } from "../../../agents/import/convert.js";
import { DIALECTS, type Dialect } from "../../../agents/import/dialects.js";
import { isCopy, readersOf, sourceOf, whyNotRun } from "../../../agents/import/originals.js";
import { readExactly, writeAtomically } from "../../../agents/install/files.js";
import type { Install, InstallScope } from "../../../agents/install/setup.js";
import { removeAll } from "../../../agents/install/shared-file.js";
import { loadAdapter, loadAdapters } from "../../../agents/registry.js";
import type { JsonObject } from "../../../base/json.js";
import { saveConfig, targetOf, withHooks, type ConfigTarget } from "../../../config/edit/add-hooks.js";
import { validate } from "../../../engine/validate.js";
import { runsIn } from "../../../engine/filters/caller.js";
import { HookrunError } from "../../../protocol/errors.js";
import { configHere, installOf, scopesAt } from "../../installs.js";
import { currentLocation, userStore } from "../../location.js";
import { backupOf, installOne } from "../install/run.js";
import { showImport, type Imported } from "./view.js";

interface Options {
  scope?: InstallScope;
  move?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export async function importHooks(name: string, options: Options): Promise<void> {
  const adapter = await loadAdapter(name);
  const dialect = DIALECTS[adapter.name];
  if (!dialect)
    throw new HookrunError(
      "usage",
      `Hooks written for ${adapter.title} expect its own payloads, and cannot be imported. Those of ${Object.keys(DIALECTS).join(", ")} can.`,
    );
  const config = await configHere();
  const scopes = scopesAt(config).filter((scope) => scope === (options.scope ?? scope));
  // Every file is read, and every edit worked out, before the first is written.
  const plans = await Promise.all(scopes.map((scope) => plan(installOf(adapter, scope, config), dialect, options)));
  const results: Imported[] = [];
  for (const each of plans) results.push(options.dryRun ? each.result : await carryOut(each));
  showImport(adapter, results, options);
}

interface Plan {
  install: Install;
  target: ConfigTarget;
  result: Imported;
  configText?: string;
  settingsText?: string;
}

async function plan(install: Install, dialect: Dialect, { move }: Options): Promise<Plan> {
  const { adapter, scope } = install;
  const source = sourceOf(install);
  const { json } = source;
  const readers = await loadAdapters(readersOf(adapter, scope));
  const target = targetOf(scope === "user" ? "global" : "workspace", currentLocation(), userStore(true));
  const existing = (await validate(currentLocation())).layers
    .flatMap(({ hooks }) => hooks)
    .filter(({ file }) => file === target.file);

  const additions: Record<string, JsonObject[]> = {};
  const found = hooksIn(json, adapter, dialect).map((hook): FoundHook => {
    if ("why" in hook) return hook;
    const copies = existing.filter((other) => isCopy(other, hook));
    // The agents that go on running the original. Only they may be left out of hookrun's copy.
    const served = move ? [] : readers.filter((reader) => !whyNotRun(reader, source, hook.written));
    const missing = readers.filter(
      (reader) => !served.includes(reader) && !copies.some((copy) => runsIn(copy, reader.name)),
    );
    if (copies.length > 0 && missing.length === 0 && !move) {
      const twice = copies.some((copy) => runsIn(copy, adapter.name))
        ? `; add "!${adapter.name}" to its hosts, or use --move, so that it does not run twice`
        : "";
      return { ...hook, why: `it is in hookrun's config already${twice}` };
    }
    // Where an earlier import has left a copy, the new one is for the agents that the old one leaves out.
    const hosts = copies.length > 0 ? missing.map(({ name }) => name) : served.map(({ name }) => `!${name}`);
    if (missing.length > 0 || copies.length === 0)
      (additions[hook.event] ??= []).push({ ...hook.entry, hosts: hosts.length > 0 ? hosts : undefined });
    return hook;
  });
  const imported = found.flatMap((hook) => ("why" in hook ? [] : hook));
  const unread = (dialect.unread ?? []).flatMap(({ name, pattern, why }) => {
    const file = join(dirname(source.file), name);
    return pattern.test(readExactly(file) ?? "") ? [{ native: "*", what: `the hooks in ${file}`, why }] : [];
  });
  const left = [...found.flatMap((hook) => ("why" in hook ? hook : [])), ...unread];
  if (move)
    removeAll(
      json,
      imported.map(({ path }) => path),
      { empty: {} },
    );
  const flaw = readers.some(({ name }) => name === "copilot") && flawForCopilot(move ? json.text : source.text);
  const note = flaw
    ? `Copilot rejects ${source.file} over ${flaw}, and runs none of its entries. The imported hooks reach it through \`hookrun install copilot\`.`
    : undefined;
  return {
    install,
    target,
    result: { scope, from: source.file, to: target.file, imported, left, note },
    configText: Object.keys(additions).length > 0 ? await withHooks(target.file, additions) : undefined,
    settingsText: move && imported.length > 0 ? json.text : undefined,
  };
}

async function carryOut({ install, target, result, configText, settingsText }: Plan): Promise<Imported> {
  if (configText !== undefined) saveConfig(target, configText);
  if (settingsText === undefined) return result;
  const backup = backUp(result.from);
  writeAtomically(result.from, settingsText);
  // hookrun is installed in the scope that the hooks came from, or moving them would switch them off.
  return { ...result, backup, install: await installOne(install) };
}

function backUp(file: string): string {
  let backup = backupOf(file);
  for (let count = 2; existsSync(backup); count++) backup = `${backupOf(file)}-${count}`;
  copyFileSync(file, backup, constants.COPYFILE_EXCL);
  return backup;
}
