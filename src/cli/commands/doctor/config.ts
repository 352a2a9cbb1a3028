import { existsSync } from "node:fs";
import { join } from "node:path";
import { plural } from "../../../base/text.js";
import type { Config } from "../../../config/load.js";
import { formatProblem } from "../../../config/problem.js";
import { changedScripts, prepareApproval } from "../../../config/trust/approval.js";
import { validate } from "../../../engine/validate.js";
import { configFolder, NO_HOME } from "../../../state/folders.js";
import { currentLocation, userStore } from "../../location.js";
import { shortPath } from "../../terminal/style.js";
import { orAllClear, type Finding } from "./finding.js";

/** What people name a config that hookrun does not look for. */
const STRAY_NAMES = [
  ".hookrun/hooks.yaml",
  ".hookrun/hooks.json",
  ".hookrun/config.yaml.txt",
  ".hookrun/config.json.txt",
  ".hookrun.yaml",
  ".hookrun.json",
  "hookrun.yaml",
  "hookrun.json",
];

export function checkStrayFiles({ layers, projectDir }: Config): Finding[] {
  if (layers.some(({ scope, files }) => scope === "workspace" && files.length > 0)) return [];
  return STRAY_NAMES.filter((name) => existsSync(join(projectDir, name))).map((name) => ({
    level: "warning",
    subject: "config",
    message: `${name} is not read.`,
    fix: `If it is a config, name it .hookrun/config.${name.includes("json") ? "json" : "yaml"}.`,
  }));
}

function checkHome(): Finding[] {
  if (!configFolder(currentLocation().env).startsWith(NO_HOME)) return [];
  const message = "There is no home folder, so the global config cannot be looked for.";
  return [{ level: "warning", subject: "config", message, fix: "Set HOME, or XDG_CONFIG_HOME and XDG_STATE_HOME." }];
}

export async function checkConfig({ layers, warnings }: Config): Promise<Finding[]> {
  const files = layers.flatMap((layer) => layer.files.slice(0, 1)).map(shortPath);
  const home = checkHome();
  if (layers.length === 0)
    return [
      ...home,
      { level: "warning", subject: "config", message: "No config applies here.", fix: "Run `hookrun init`." },
    ];
  const problems = (await validate(currentLocation())).problems.map((problem): Finding => ({
    level: problem.severity,
    subject: "config",
    message: formatProblem(shortPath(problem.file), problem),
  }));
  const trust = warnings
    .filter(({ code }) => ["untrusted", "unapproved", "vanished"].includes(code))
    .map(({ message }): Finding => ({ level: "error", subject: "trust", message }));
  for (const layer of layers.filter(({ trust, version }) => trust === "approved" && version)) {
    const changed = changedScripts(await prepareApproval(userStore(true), layer), layer.record);
    const message = `${plural(changed.length, "script")} changed after approval, and the hooks that run them fail.`;
    if (changed.length > 0)
      trust.push({ level: "error", subject: "trust", message, fix: `Run \`hookrun trust\` in ${layer.root}.` });
  }
  return [
    ...home,
    ...orAllClear(problems, "config", files.join(", ") || "Only rules apply here."),
    ...(layers.some(({ needsTrust }) => needsTrust) ? orAllClear(trust, "trust", "This workspace is trusted.") : []),
  ];
}
