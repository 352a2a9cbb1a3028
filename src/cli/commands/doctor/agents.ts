import { existsSync } from "node:fs";
import { join } from "node:path";
import { abilityRows } from "../../../agents/abilities-table.js";
import type { Adapter } from "../../../agents/adapter.js";
import { isSameInstall } from "../../../agents/install/bridge.js";
import { isChange, planInstall } from "../../../agents/install/changes.js";
import type { Install } from "../../../agents/install/setup.js";
import { isPresent, setupOf } from "../../../agents/install/setups.js";
import { loadAdapters } from "../../../agents/registry.js";
import type { Config } from "../../../config/load.js";
import { namesIn } from "../../../config/patterns.js";
import { runsIn } from "../../../engine/filters/caller.js";
import { reportOf } from "../../../protocol/errors.js";
import { eventKey, eventNamed } from "../../../protocol/events.js";
import type { Hook } from "../../../protocol/hook.js";
import { installLine, installOf, installsOf } from "../../installs.js";
import { userStore } from "../../location.js";
import { shortPath } from "../../terminal/style.js";
import { keepingConnected } from "../install/run.js";
import { orAllClear, type Finding } from "./finding.js";
import { isOnPath } from "./hooks.js";

export async function checkAgents(named: readonly Adapter[], config: Config): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const adapter of named.length > 0 ? named : await loadAdapters()) {
    try {
      findings.push(...(await checkAgent(adapter, config, named.length > 0)));
    } catch (error) {
      findings.push({ level: "error", subject: adapter.name, message: reportOf(error).message });
    }
  }
  const fix = "Run `hookrun install NAME`; `hookrun agents` lists the names.";
  return findings.length > 0
    ? findings
    : [{ level: "warning", subject: "agents", message: "No agent was found.", fix }];
}

async function checkAgent(adapter: Adapter, config: Config, named: boolean): Promise<Finding[]> {
  const subject = adapter.name;
  const installs = installsOf(adapter, config);
  if (installs.length === 0) {
    if (!named && !isPresent(adapter, process.env)) return [];
    const fix = `Run \`${installLine({ adapter, scope: "user" })}\`.`;
    // Throws for a file that would stop the install.
    planInstall(installOf(adapter, "user", config), userStore(true));
    return [{ level: named ? "error" : "warning", subject, message: `${adapter.title} does not call hookrun.`, fix }];
  }
  const problems = (await Promise.all(installs.map(checkInstall))).flat();
  const distinct = [...new Map(problems.map((finding) => [finding.message, finding])).values()];
  const scopes = installs.map(({ scope }) => scope).join(" and ");
  return [
    ...orAllClear(distinct, subject, `Installed in ${scopes} scope, and current.`),
    ...hooksThatNeverRun(adapter, config),
  ];
}

async function checkInstall(install: Install): Promise<Finding[]> {
  const { adapter, scope, projectDir } = install;
  const subject = adapter.name;
  const findings = planInstall(keepingConnected(install), userStore(true))
    .filter(isChange)
    .map(({ file, before, after }): Finding => {
      const [level, problem] = isSameInstall(before, after)
        ? (["warning", "differs from the bridge of this release"] as const)
        : (["error", "is out of date: it lacks an event, or names another copy of hookrun or Node"] as const);
      return { level, subject, message: `${shortPath(file)} ${problem}.`, fix: `Run \`${installLine(install)}\`.` };
    });
  if (
    scope === "project" &&
    !existsSync(join(projectDir, "node_modules", ".bin", "hookrun")) &&
    !(await isOnPath("hookrun"))
  )
    findings.push({
      level: "error",
      subject,
      message: "The project's entries find no hookrun to start.",
      fix: "Put hookrun on PATH, or add it to the project's dev dependencies.",
    });
  const steps = (await setupOf(adapter).steps?.(install)) ?? [];
  return [
    ...findings,
    ...steps.map(({ problem, fix, prompted }): Finding => ({
      level: prompted ? "warning" : "error",
      subject,
      message: problem,
      fix,
    })),
  ];
}

/** The hooks that are meant for this agent, on events that it never raises or tools that it does not have. */
function hooksThatNeverRun(adapter: Adapter, { hooks }: Config): Finding[] {
  const raised = ["hook-timeout", ...abilityRows(adapter).map(({ event }) => event)].map(eventKey);
  const lacked = setupOf(adapter).lacksTools ?? [];
  const lackOf = ({ event, matcher }: Hook): string | undefined => {
    if (!raised.includes(eventKey(event))) return `no ${event} event`;
    const tools = matcher && eventNamed(event).matches === "tool_name" && namesIn(matcher);
    return tools && tools.every((tool) => lacked.includes(tool)) ? `no ${tools.join(" or ")} tool` : undefined;
  };
  const meant = hooks.filter((hook) => !hook.off && runsIn(hook, adapter.name));
  // Hooks on several events may share an id. It is reported only if none of them can run.
  const idle = meant.filter(({ id }) => meant.every((hook) => hook.id !== id || lackOf(hook)));
  return [...new Map(idle.map((hook) => [hook.id, hook])).values()].map((hook) => ({
    level: "warning",
    subject: adapter.name,
    message: `Hook "${hook.id}" never runs in ${adapter.title}, which has ${lackOf(hook)}.`,
    fix: `If that is as meant, give it hosts: "!${adapter.name}".`,
  }));
}
