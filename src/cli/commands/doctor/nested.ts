import { loadConfig } from "../../../config/load.js";
import { changedScripts, prepareApproval } from "../../../config/trust/approval.js";
import { currentLocation, userStore } from "../../location.js";
import { nestedWorkspaces } from "../../nested-workspaces.js";
import { shortPath } from "../../terminal/style.js";
import type { Finding } from "./finding.js";

export async function checkNestedWorkspaces(): Promise<Finding[]> {
  const store = userStore(true);
  const touched = nestedWorkspaces(currentLocation());
  const { layers } = await loadConfig({ ...currentLocation(), touched }, store);
  const findings: Finding[] = [];
  for (const layer of layers.filter(({ touchedBy }) => touchedBy)) {
    const { trust, version, notices, record } = layer;
    const folder = shortPath(layer.root);
    const isBroken =
      version?.compiled.problems.some(({ severity }) => severity === "error") === true ||
      layer.unreadable !== undefined ||
      (trust === "approved" && version && changedScripts(await prepareApproval(store, layer), record).length > 0);
    const subject = "config";
    if (notices.length > 0)
      findings.push(...notices.map(({ message }) => ({ level: "warning" as const, subject, message })));
    else if (isBroken) {
      const fix = `Run \`hookrun doctor\` in ${folder}.`;
      findings.push({ level: "error", subject, message: `Some hooks of ${folder} cannot run.`, fix });
    } else findings.push({ level: "ok", subject, message: `${folder} judges the calls that touch its files.` });
  }
  return findings;
}
