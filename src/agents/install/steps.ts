import { listOf, objectOf } from "../../base/json.js";
import { settingsIn } from "./agent-settings.js";
import type { Install, ManualStep } from "./setup.js";

export const folderTrustStep = ({ adapter, projectDir, scope }: Install): ManualStep => ({
  problem: `${adapter.title} does not trust ${projectDir}, so it runs ${scope === "user" ? "no hooks there" : "none of its hooks"}.`,
  fix: `Start ${adapter.title} in that folder, and say yes when it asks whether to trust it.`,
  prompted: true,
});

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
