import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Command } from "commander";
import { escapeLine } from "../../../base/text.js";
import { loadConfig, type Layer } from "../../../config/load.js";
import { formatProblem } from "../../../config/problem.js";
import { approve, changedScripts, prepareApproval, recordAsAccepted } from "../../../config/trust/approval.js";
import { keepScriptTexts } from "../../../config/trust/script-texts.js";
import { HookrunError } from "../../../protocol/errors.js";
import { examples } from "../../help.js";
import { currentLocation, userStore } from "../../location.js";
import { adviceWithoutConfig } from "../../nested-workspaces.js";
import { confirm } from "../../terminal/confirm.js";
import { printJson, shortPath } from "../../terminal/style.js";
import { scriptChanges } from "./script-changes.js";
import { trustView } from "./view.js";

interface Options {
  yes?: boolean;
  always?: boolean;
  json?: boolean;
}

export const trustCommand = (): Command =>
  new Command("trust")
    .description("Review the workspace configs that apply here, and let their hooks run")
    .argument("[folder]", "a folder in the workspace", ".")
    .option("-y, --yes", "approve without asking")
    .option("--always", "also trust every later edit; for a workspace that you write")
    .option("--json", "print the result as JSON")
    .addHelpText("after", examples("hookrun trust", "hookrun trust --always --yes"))
    .action(run);

async function run(folder: string, options: Options): Promise<void> {
  if (!existsSync(folder)) throw new HookrunError("usage", `The folder ${folder} does not exist.`);
  const location = { ...currentLocation(), cwd: resolve(folder) };
  const inForce = await loadConfig(location, userStore(true));
  const onDisk = await loadConfig({ ...location, trust: true }, userStore(true));
  const layers = onDisk.layers.filter(({ needsTrust, files, rules }) => needsTrust && (files[0] ?? rules));
  if (layers.length === 0)
    throw new HookrunError(
      "config",
      `No workspace config applies in ${location.cwd}. ${adviceWithoutConfig(location)}`,
    );

  const workspaces = [];
  for (const layer of layers) {
    const status = await review(
      layer,
      inForce.layers.find(({ identity }) => identity === layer.identity) ?? layer,
      options,
    );
    workspaces.push({ root: layer.root, file: layer.files[0] ?? null, status });
    if (status === "declined") process.exitCode = 1;
  }
  await recordAsAccepted(location, userStore());
  if (options.json) printJson({ workspaces });
}

async function review(
  layer: Layer,
  before: Layer,
  { yes, always = false, json }: Options,
): Promise<"trusted" | "unchanged" | "declined"> {
  const say = (text: string) => (json ? console.error(text) : console.log(text));
  const name = escapeLine(shortPath(layer.files[0] ?? layer.root));
  if (layer.unreadable) throw new HookrunError("config", formatProblem(name, layer.unreadable));
  const store = userStore();
  const approval = await prepareApproval(store, layer);
  const changed = changedScripts(approval, before.record);
  const isCurrent = before.trust === "approved" && changed.length === 0 && (layer.version ?? !before.record?.latest);
  if (before.trust === "always" || (isCurrent && !always)) {
    // An approval by an earlier release kept no texts.
    if (isCurrent) keepScriptTexts(store, layer.identity, approval.texts);
    say(`${name} is trusted already.`);
    return "unchanged";
  }
  say(trustView(approval, before, await scriptChanges(changed, approval, before.record, store)));
  if (!yes && !(await confirm(always ? "Trust this, and every later edit?" : "Trust this?"))) return "declined";
  if (!approve(store, approval, always)) {
    throw new HookrunError("config", `Trust cannot be stored in ${store.folder} (${[...store.problems].join("; ")}).`);
  }
  say(`Trusted ${name}${always ? ", through any edit" : ""}.`);
  return "trusted";
}
