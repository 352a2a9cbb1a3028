import { join } from "node:path";
import { bothSettings, inHome, settingsFile } from "../install/agent-settings.js";
import { entriesOf, nestedEntries } from "../install/entries.js";
import type { Setup } from "../install/setup.js";
import { switchedOffSteps } from "../install/steps.js";

export const claudeCode: Setup = {
  programs: ["claude"],
  folder: (env) => env.CLAUDE_CONFIG_DIR || inHome(env, ".claude"),
  files: (install) => [
    { file: settingsFile(claudeCode, install, ".claude"), elements: nestedEntries(entriesOf(install)) },
  ],
  steps: (install) =>
    switchedOffSteps([
      ...bothSettings(claudeCode, install, ".claude"),
      join(install.projectDir, ".claude", "settings.local.json"),
    ]),
};
