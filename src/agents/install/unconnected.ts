import type { Warning } from "../../protocol/response.js";
import type { Adapter } from "../adapter.js";
import { installedTexts } from "./changes.js";
import { SCOPES, type InstallLocation } from "./setup.js";

/** A warning for each costly event that has gained a hook since `install`, and so does not reach hookrun yet. */
export function unconnectedEventWarnings(
  adapter: Adapter,
  wanted: readonly string[],
  location: InstallLocation,
): Warning[] {
  const installs = SCOPES.map((scope) => ({
    scope,
    text: installedTexts({ ...location, adapter, scope, wanted }).join(),
  }));
  const scope = installs.find(({ text }) => text)?.scope;
  const command = `hookrun install ${adapter.name}${scope === "project" ? " --scope project" : ""}`;
  return wanted
    .filter((native) => !installs.some(({ text }) => text.includes(` fire ${native} `)))
    .map((native) => ({
      code: "config",
      message: `A hook waits for ${adapter.events[native]?.event ?? native}, which ${adapter.title} is not yet set to report. Run \`${command}\`.`,
    }));
}
