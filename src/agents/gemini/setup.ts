import { join } from "node:path";
import { objectOf } from "../../base/json.js";
import { bothSettings, inHome, listsAsTrusted, settingsFile, settingsIn } from "../install/agent-settings.js";
import { entriesOf, nestedEntries } from "../install/entries.js";
import type { Setup } from "../install/setup.js";
import { folderTrustStep, switchedOffSteps } from "../install/steps.js";

export const gemini: Setup = {
  programs: ["gemini"],
  folder: (env) => join(env.GEMINI_CLI_HOME || inHome(env), ".gemini"),
  files: (install) => [
    {
      file: settingsFile(gemini, install, ".gemini"),
      elements: nestedEntries(entriesOf(install), 1000, { name: "hookrun" }),
      comments: true,
    },
  ],
  steps(install) {
    const { env, projectDir } = install;
    const { security } = settingsIn(gemini.folder(env), "settings.json");
    const trusted =
      objectOf(objectOf(security).folderTrust).enabled === false || listsAsTrusted(gemini.folder(env), projectDir);
    return [
      ...switchedOffSteps(bothSettings(gemini, install, ".gemini")),
      ...(trusted ? [] : [folderTrustStep(install)]),
    ];
  },
};
