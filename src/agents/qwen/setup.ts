import { objectOf } from "../../base/json.js";
import { bothSettings, inHome, listsAsTrusted, settingsFile, settingsIn } from "../install/agent-settings.js";
import { entriesOf, nestedEntries } from "../install/entries.js";
import type { Setup } from "../install/setup.js";
import { folderTrustStep, switchedOffSteps } from "../install/steps.js";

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
  steps(install) {
    const folder = qwen.folder(install.env);
    const asksForTrust = objectOf(objectOf(settingsIn(folder, "settings.json").security).folderTrust).enabled === true;
    const isSkipped = install.scope === "project" && asksForTrust && !listsAsTrusted(folder, install.projectDir);
    return [
      ...switchedOffSteps(bothSettings(qwen, install, ".qwen")),
      ...(isSkipped ? [folderTrustStep(install)] : []),
    ];
  },
};
