import { bothSettings, inHome, settingsFile } from "../install/agent-settings.js";
import { entriesOf, nestedEntries } from "../install/entries.js";
import type { Setup } from "../install/setup.js";
import { switchedOffSteps } from "../install/steps.js";

export const qwen: Setup = {
  programs: ["qwen"],
  folder: (env) => env.QWEN_HOME || inHome(env, ".qwen"),
  files: (install) => [
    {
      file: settingsFile(qwen, install, ".qwen"),
      elements: nestedEntries(entriesOf(install), 1, { name: "hookrun" }),
      comments: true,
    },
  ],
  steps: (install) => switchedOffSteps(bothSettings(qwen, install, ".qwen")),
};
