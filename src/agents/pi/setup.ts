import { join } from "node:path";
import { folderFor, inHome, isWithin, settingsIn } from "../install/agent-settings.js";
import { bridgeSource } from "../install/bridge.js";
import type { Setup } from "../install/setup.js";
import { folderTrustStep } from "../install/steps.js";

export const pi: Setup = {
  programs: ["pi"],
  folder: (env) => env.PI_CODING_AGENT_DIR || inHome(env, ".pi", "agent"),
  files: (install) => [
    {
      file: join(folderFor(install, pi.folder(install.env), ".pi"), "extensions", "hookrun.js"),
      text: bridgeSource(install),
    },
  ],
  steps(install) {
    const decisions = Object.entries(settingsIn(pi.folder(install.env), "trust.json"));
    const trusted = decisions.some(([folder, yes]) => yes === true && isWithin(install.projectDir, folder));
    return install.scope === "user" || trusted ? [] : [folderTrustStep(install)];
  },
};
