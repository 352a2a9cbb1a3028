import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findAgent, meantAgent } from "../../../../agents/registry.js";
import { changedScripts, prepareApproval } from "../../../../config/approval.js";
import type { Config } from "../../../../config/layers.js";
import { formatProblem } from "../../../../config/problem.js";
import { isDisabled } from "../../../../engine/fire.js";
import { validate } from "../../../../engine/validate.js";
import { isCritical, type Hook } from "../../../../protocol/hook.js";
import { simpleCommands } from "../../../../protocol/shell.js";
import { SWITCHED_OFF } from "../../../../state/disabled.js";
import { here, userStore } from "../../../place.js";
import { shortPath } from "../../../terminal/style.js";
import { plural } from "../../../terminal/text.js";
import { orElse, type Finding } from "./finding.js";

export function checkMachine(): Finding[] {
  const findings: Finding[] = [];
  const fail = (message: string, fix: string) => findings.push({ level: "error", subject: "machine", message, fix });
  if (isDisabled(process.env)) fail("HOOKRUN_DISABLE is set, so no hook runs.", "Unset it.");
  const store = userStore();
  const probe = join(store.folder, "doctor.tmp");
  if (store.writeFile(probe, "")) rmSync(probe, { force: true });
  else
    fail(`${store.folder} cannot be written, so trust, memory and logs are lost.`, "Repair it, or set XDG_STATE_HOME.");
  return findings;
}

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

export async function checkConfig({ layers, warnings }: Config): Promise<Finding[]> {
  const files = layers.flatMap((layer) => layer.files.slice(0, 1)).map(shortPath);
  if (layers.length === 0)
    return [{ level: "warning", subject: "config", message: "No config applies here.", fix: "Run `hookrun init`." }];
  const problems = (await validate(here())).problems.map((problem): Finding => ({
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
    ...orElse(problems, "config", files.join(", ") || "Only rules apply here."),
    ...(layers.some(({ needsTrust }) => needsTrust) ? orElse(trust, "trust", "This workspace is trusted.") : []),
  ];
}

/** What `validate` cannot see in the files: whether each hook's folder and program exist. No hook is run. */
export async function checkHooks({ hooks }: Config): Promise<Finding[]> {
  const active = [...new Map(hooks.filter(({ off }) => !off).map((hook) => [hook.id, hook])).values()];
  const findings = [...active.flatMap(misspeltHosts), ...hooks.flatMap(disabledGuard)];
  for (const hook of active) {
    const [cause, fix] = (await obstacleOf(hook)) ?? [];
    if (cause)
      findings.push({ level: "error", subject: "hooks", message: `Hook "${hook.id}" cannot start: ${cause}.`, fix });
  }
  return active.length > 0 ? orElse(findings, "hooks", `${plural(active.length, "hook")} in force.`) : findings;
}

async function obstacleOf({ action, cwd, env }: Hook): Promise<[cause: string, fix: string] | undefined> {
  const via = action.kind === "mcp" && action.via && "command" in action.via ? action.via : undefined;
  if (action.kind !== "command" && !via) return undefined;
  if (!existsSync(cwd)) return [`its folder ${cwd} does not exist`, "Correct `cwd`."];
  const program = action.kind === "command" ? programOf(action) : via?.command;
  // A program that is given by its path is among the hook's scripts, which `validate` has looked at.
  if (program === undefined || !/^\w[\w.+ -]*$/.test(program) || (await isOnPath(program, env.PATH))) return undefined;
  const fix = existsSync(join(cwd, program)) ? `Write ./${program}.` : "Install it, or give its full path.";
  return [`${program} was not found`, fix];
}

function programOf({ command, args, shell }: { command: string; args?: string[]; shell?: string }): string | undefined {
  if (args ?? shell) return args ? command : shell;
  // After the first, a command may be guarded by a test, or be a function; and the first may set its own PATH.
  return /\bPATH=|\(\)/.test(command) ? undefined : simpleCommands(command)[0]?.[0];
}

/** The shell is asked, because it also knows its own built-ins. */
export async function isOnPath(program: string, PATH = process.env.PATH): Promise<boolean> {
  const { execa } = await import("execa");
  const [shell, ...flags] = existsSync("/bin/bash") ? ["/bin/bash", "--norc"] : ["/bin/sh"];
  const args = [...flags, "-c", 'command -v -- "$0"', program];
  return !(await execa(shell, args, { env: { PATH }, stdio: "ignore", timeout: 10_000, reject: false })).failed;
}

function disabledGuard(hook: Hook): Finding[] {
  if (hook.off !== SWITCHED_OFF || !isCritical(hook)) return [];
  const message = `The critical hook "${hook.id}" is switched off.`;
  return [{ level: "warning", subject: "hooks", message, fix: `Run \`hookrun enable ${hook.id}\`.` }];
}

function misspeltHosts({ id, hosts = [] }: Hook): Finding[] {
  return hosts.flatMap((listed): Finding[] => {
    const name = listed.replace(/^!/, "");
    const meant = findAgent(name) ?? meantAgent(name);
    const message = `Hook "${id}" has "${name}" in hosts, which is no agent's name.`;
    return meant && meant !== name ? [{ level: "warning", subject: "hooks", message, fix: `Write ${meant}.` }] : [];
  });
}
