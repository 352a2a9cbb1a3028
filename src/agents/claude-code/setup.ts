import { join } from "node:path";
import { objectOf, textOf } from "../../base/json.js";
import { isDisabled } from "../../engine/call.js";
import { bothSettings, inHome, settingsFile, settingsIn } from "../install/agent-settings.js";
import { entriesOf, nestedEntries } from "../install/entries.js";
import type { Setup } from "../install/setup.js";
import { repositoryTop, startOf } from "../install/start-folder.js";
import { switchedOffSteps } from "../install/steps.js";

export const claudeCode: Setup = {
  programs: ["claude"],
  folder: (env) => env.CLAUDE_CONFIG_DIR || inHome(env, ".claude"),
  files: (install) => [
    { file: settingsFile(claudeCode, install, ".claude"), elements: nestedEntries(entriesOf(install)) },
  ],
  steps(install) {
    // Started in a subfolder, it still reads the local file at the top of the repository.
    const locals = [repositoryTop(startOf(install)), startOf(install)].map((folder) =>
      join(folder, ".claude", "settings.local.json"),
    );
    const files = [...bothSettings(claudeCode, install, ".claude"), ...locals];
    // Of the files that set a key, the last decides.
    const switchFile = files.findLast((file) => settingsIn(file).disableAllHooks !== undefined);
    const envOf = (file: string) => ({ HOOKRUN_DISABLE: textOf(objectOf(settingsIn(file).env).HOOKRUN_DISABLE) });
    const envFile = files.findLast((file) => envOf(file).HOOKRUN_DISABLE !== undefined);
    const steps = switchedOffSteps(switchFile ? [switchFile] : []);
    if (envFile && isDisabled(envOf(envFile)))
      steps.push({ problem: `${envFile} sets HOOKRUN_DISABLE, so no hook runs.`, fix: "Remove it from env there." });
    return steps;
  },
};
