import { join } from "node:path";
import { listOf } from "../../base/json.js";
import { bothSettings, folderFor, isWithin, ownJson, settingsIn } from "../install/agent-settings.js";
import { entriesOf } from "../install/entries.js";
import type { Setup } from "../install/setup.js";
import { folderTrustStep, switchedOffSteps } from "../install/steps.js";
import { copilotFolder } from "./adapter.js";

export const copilot: Setup = {
  programs: ["copilot"],
  folder: copilotFolder,
  files(install) {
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
      ...switchedOffSteps(bothSettings(copilot, install, ".github/copilot")),
      ...(trusted ? [] : [folderTrustStep(install)]),
    ];
  },
};
