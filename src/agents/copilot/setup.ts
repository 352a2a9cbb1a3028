import { join } from "node:path";
import { listOf } from "../../base/json.js";
import { folderFor, isWithin, ownJson, settingsIn } from "../install/agent-settings.js";
import { entriesOf } from "../install/entries.js";
import type { InstallLocation, Setup } from "../install/setup.js";
import { repositoryTop, startOf } from "../install/start-folder.js";
import { folderTrustStep, switchedOffSteps } from "../install/steps.js";
import { copilotFolder } from "./adapter.js";

export const copilot: Setup = {
  programs: ["copilot"],
  folder: copilotFolder,
  projectSearch: "repository-top",
  files(install) {
    const hooks = entriesOf(install).map(({ native, command, seconds }): [string, unknown] => [
      native,
      [{ type: "command", bash: command, timeoutSec: seconds }],
    ]);
    const file = join(folderFor(install, copilotFolder(install.env), ".github"), "hooks", "hookrun.json");
    return [{ file, text: ownJson({ version: 1, hooks: Object.fromEntries(hooks) }) }];
  },
  steps(install) {
    const top = repositoryTop(startOf(install));
    // A project's switch also turns off the user's hooks, and Copilot takes it from Claude Code's files too.
    const inProject = [".github/copilot", ".claude"].flatMap((folder) =>
      ["settings.json", "settings.local.json"].map((name) => join(top, folder, name)),
    );
    return [
      ...switchedOffSteps([join(copilotFolder(install.env), "settings.json"), ...inProject]),
      ...(install.scope === "user" || copilotTrusts(install) ? [] : [folderTrustStep(install)]),
    ];
  },
};

export const copilotTrusts = ({ env, projectDir }: InstallLocation): boolean =>
  listOf(settingsIn(copilotFolder(env), "config.json").trustedFolders).some((folder) => isWithin(projectDir, folder));
