import { readdirSync } from "node:fs";
import { join } from "node:path";
import { discoverTouched } from "../../../config/find/discover.js";
import { loadConfig, type Config } from "../../../config/load.js";
import { changedScripts, prepareApproval } from "../../../config/trust/approval.js";
import { currentLocation, userStore } from "../../location.js";
import { shortPath } from "../../terminal/style.js";
import type { Finding } from "./finding.js";

const MAX_FOLDERS = 5000;

/** The workspaces below the project's folder, such as the packages of a monorepo. Each is trusted on its own. */
export async function checkNestedWorkspaces(config: Config): Promise<Finding[]> {
  const store = userStore(true);
  const touched = discoverTouched([foldersBelow(config.projectDir)], { ...config, sources: config.layers }, store);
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

/** The nearest folders first, without hidden ones and `node_modules`. */
function foldersBelow(top: string): string[] {
  const folders = [top];
  for (const folder of folders) {
    if (folders.length >= MAX_FOLDERS) break;
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true }))
        if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(join(folder, entry.name));
    } catch {
      // A folder that cannot be listed has nothing that an agent could touch.
    }
  }
  return folders.slice(1, MAX_FOLDERS);
}
