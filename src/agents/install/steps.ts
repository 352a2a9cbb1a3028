import { listOf, objectOf } from "../../base/json.js";
import { settingsIn } from "./agent-settings.js";
import { isOurs } from "./entries.js";
import type { Install, InstallFile, ManualStep } from "./setup.js";

export const folderTrustStep = ({ adapter, projectDir, scope }: Install): ManualStep => ({
  problem: `${adapter.title} does not trust ${projectDir}, so it runs ${scope === "user" ? "no hooks there" : "none of its hooks"}.`,
  fix: `Start ${adapter.title} in that folder, and say yes when it asks whether to trust it.`,
  prompted: true,
});

/** An entry that shares its group with the user's own hooks also gets that group's matcher. */
export function narrowedEntrySteps(installFile: InstallFile): ManualStep[] {
  if (!("elements" in installFile)) return [];
  return Object.entries(objectOf(settingsIn(installFile.file).hooks)).flatMap(([native, groups]) =>
    listOf(groups)
      .map(objectOf)
      .filter(({ matcher }) => typeof matcher === "string" && !["", "*", ".*"].includes(matcher))
      .filter(
        ({ hooks }) => listOf(hooks).length > 1 && listOf(hooks).some((handler) => isOurs(objectOf(handler).command)),
      )
      .map(({ matcher }) => ({
        problem: `${installFile.file} has hookrun's ${native} entry under the matcher ${JSON.stringify(matcher)}, so other calls reach no hook.`,
        fix: "Move the entry into a group of its own, without a matcher.",
      })),
  );
}

export function switchedOffSteps(files: string[]): ManualStep[] {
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
