import { Command } from "commander";
import { loadConfig, type Layer } from "../../../config/layers.js";
import { isDisabled } from "../../../engine/fire.js";
import { eventKey, resolveEvent } from "../../../protocol/events.js";
import { describeAction, isCritical, type Hook } from "../../../protocol/hook.js";
import { present } from "../../../protocol/json.js";
import { digestOf } from "../../../state/digests.js";
import { examples } from "../../help.js";
import { here, userStore } from "../../place.js";
import { listView } from "../../terminal/list-view.js";
import { printJson } from "../../terminal/style.js";

export type ListedHook = Awaited<ReturnType<typeof listed>>;

export const listCommand = (): Command =>
  new Command("list")
    .description("Show the hooks that apply here, by event and in the order in which they start")
    .argument("[event]", "only this event")
    .option("--config <file>", "use only this config")
    .option("--json", "print the layers and hooks as JSON")
    .addHelpText("after", examples("hookrun list", "hookrun list before-tool-call --json"))
    .action(run);

async function run(name: string | undefined, options: { config?: string; json?: boolean }): Promise<void> {
  const wanted = name === undefined ? undefined : eventKey(resolveEvent(name).name);
  const config = await loadConfig({ ...here(options), inspect: true }, userStore(true));
  const hooks = await Promise.all(
    config.layers.flatMap((layer, index) =>
      layer.hooks
        .filter(({ event }) => !wanted || eventKey(event) === wanted)
        .map((hook) => listed(hook, layer, index)),
    ),
  );
  const layers = config.layers.map(({ scope, root, version, files, rules, trust }) => {
    return { scope, root, file: version?.file ?? files[0] ?? null, rules: rules ?? null, trust };
  });
  const warnings = [
    ...(isDisabled(process.env) ? ["HOOKRUN_DISABLE is set, so no hook runs."] : []),
    ...config.unusable,
    ...config.warnings.map(({ message }) => message),
  ];
  if (options.json) printJson({ layers, hooks, warnings });
  else console.log(listView(layers, hooks, warnings));
}

async function listed(hook: Hook, { trust }: Layer, layer: number) {
  const { id, event, scope, file, execution, fallback, matcher, files, condition, hosts } = hook;
  return {
    id,
    event,
    scope,
    layer,
    file,
    plugin: hook.plugin ?? null,
    trust: (await hasChangedScript(hook)) ? ("script-changed" as const) : trust,
    enabled: hook.off === undefined,
    reason: hook.off ?? null,
    execution,
    timeout_ms: hook.timeoutMs,
    critical: isCritical(hook),
    fallback,
    filters: present({ matcher, files, if: hook.if, condition, hosts, once: hook.once || undefined }),
    kind: hook.action.kind,
    action: describeAction(hook.action),
  };
}

async function hasChangedScript({ scripts }: Hook): Promise<boolean> {
  for (const { path, approved } of scripts) {
    if (approved && !approved.includes(await digestOf(userStore(true), path))) return true;
  }
  return false;
}
