import { dirname, join } from "node:path";
import { copilotFolder } from "../adapters/copilot.js";
import { listOf, objectOf } from "../fields.js";
import { entriesOf, nested } from "../install/entries.js";
import type { Install, Setup, Step } from "../install/setup.js";
import { folderFor, inHome, isWithin, ownJson, settingsIn } from "./places.js";

export const claudeCode: Setup = {
  programs: ["claude"],
  folder: (env) => env.CLAUDE_CONFIG_DIR || inHome(env, ".claude"),
  placements: (install) => [
    { file: settingsFile(claudeCode, install, ".claude"), elements: nested(entriesOf(install)) },
  ],
  steps: (install) =>
    switchedOff([
      ...bothSettings(claudeCode, install, ".claude"),
      join(install.projectDir, ".claude", "settings.local.json"),
    ]),
};

export const gemini: Setup = {
  programs: ["gemini"],
  folder: (env) => join(env.GEMINI_CLI_HOME || inHome(env), ".gemini"),
  placements: (install) => [
    {
      file: settingsFile(gemini, install, ".gemini"),
      elements: nested(entriesOf(install), 1000, { name: "hookrun" }),
      comments: true,
    },
  ],
  steps(install) {
    const { env, projectDir } = install;
    const { security } = settingsIn(gemini.folder(env), "settings.json");
    const trusted =
      objectOf(objectOf(security).folderTrust).enabled === false ||
      Object.entries(settingsIn(gemini.folder(env), "trustedFolders.json")).some(
        ([folder, level]) =>
          level !== "DO_NOT_TRUST" && isWithin(projectDir, level === "TRUST_PARENT" ? dirname(folder) : folder),
      );
    return [...switchedOff(bothSettings(gemini, install, ".gemini")), ...(trusted ? [] : [folderTrust(install)])];
  },
};

export const qwen: Setup = {
  programs: ["qwen"],
  folder: (env) => env.QWEN_HOME || inHome(env, ".qwen"),
  placements: (install) => [
    {
      file: settingsFile(qwen, install, ".qwen"),
      elements: nested(entriesOf(install), 1, { name: "hookrun" }),
      comments: true,
    },
  ],
  steps: (install) => switchedOff(bothSettings(qwen, install, ".qwen")),
};

export const copilot: Setup = {
  programs: ["copilot"],
  folder: copilotFolder,
  placements(install) {
    const hooks = entriesOf(install).map(({ native, command, seconds }): [string, unknown] => [
      native,
      [{ type: "command", bash: command, timeoutSec: seconds }],
    ]);
    const file = join(folderFor(install, copilotFolder(install.env), ".github"), "hooks", "hookrun.json");
    return [{ file, text: ownJson({ version: 1, hooks: Object.fromEntries(hooks) }) }];
  },
  steps(install) {
    const folders = listOf(settingsIn(copilotFolder(install.env), "config.json").trustedFolders);
    const trusted = install.scope === "user" || folders.some((folder) => isWithin(install.projectDir, folder));
    return [
      ...switchedOff(bothSettings(copilot, install, ".github/copilot")),
      ...(trusted ? [] : [folderTrust(install)]),
    ];
  },
};

export const cursor: Setup = {
  programs: ["cursor", "cursor-agent"],
  folder: (env) => inHome(env, ".cursor"),
  placements(install) {
    // Cursor's own limit of five continuations would cut hookrun's count short.
    const elements = entriesOf(install).map(
      ({ native, command, seconds }) =>
        [
          native,
          { command, timeout: seconds, ...(/^(subagentS|s)top$/.test(native) && { loop_limit: null }) },
        ] as const,
    );
    const file = join(folderFor(install, cursor.folder(install.env), ".cursor"), "hooks.json");
    return [{ file, elements: Object.fromEntries(elements), seed: { version: 1 } }];
  },
};

export const folderTrust = ({ adapter, projectDir, scope }: Install): Step => ({
  problem: `${adapter.title} does not trust ${projectDir}, so it runs ${scope === "user" ? "no hooks there" : "none of its hooks"}.`,
  fix: `Start ${adapter.title} in that folder, and say yes when it asks whether to trust it.`,
  prompted: true,
});

const settingsFile = (setup: Setup, install: Install, inProject: string): string =>
  join(folderFor(install, setup.folder(install.env), inProject), "settings.json");

const bothSettings = (setup: Setup, install: Install, inProject: string): string[] =>
  (["user", "project"] as const).map((scope) => settingsFile(setup, { ...install, scope }, inProject));

function switchedOff(files: string[]): Step[] {
  return [...new Set(files)].flatMap((file) => {
    const { disableAllHooks, hooksConfig } = settingsIn(file);
    const { enabled, disabled } = objectOf(hooksConfig);
    const key =
      (disableAllHooks === true && "disableAllHooks") ||
      (enabled === false && "hooksConfig.enabled") ||
      (listOf(disabled).includes("hookrun") && "hookrun from hooksConfig.disabled");
    return key ? [{ problem: `${file} switches hookrun's entries off.`, fix: `Remove ${key} there.` }] : [];
  });
}
