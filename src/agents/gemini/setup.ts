import { dirname, join } from "node:path";
import { objectOf } from "../../base/json.js";
import { bothSettings, inHome, isWithin, settingsFile, settingsIn } from "../install/agent-settings.js";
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
      objectOf(objectOf(security).folderTrust).enabled === false ||
      Object.entries(settingsIn(gemini.folder(env), "trustedFolders.json")).some(
        ([folder, level]) =>
          level !== "DO_NOT_TRUST" && isWithin(projectDir, level === "TRUST_PARENT" ? dirname(folder) : folder),
      );
    return [
      ...switchedOffSteps(bothSettings(gemini, install, ".gemini")),
      ...(trusted ? [] : [folderTrustStep(install)]),
    ];
  },
};
