import { dirname } from "node:path";
import { sameJson, type JsonObject } from "../../base/json.js";
import type { Hook } from "../../protocol/hook.js";
import type { Adapter } from "../adapter.js";
import { flawForCopilot, whyCopilotMisses } from "../copilot/claude-settings.js";
import { whyCursorMisses } from "../cursor/claude-settings.js";
import { inHome } from "../install/agent-settings.js";
import { readExactly } from "../../user-files/read.js";
import type { Install, InstallScope, SharedFile } from "../install/setup.js";
import { setupOf } from "../install/setups.js";
import { openJson } from "../install/shared-file.js";
import { foldersSearched, startOf } from "../install/start-folder.js";
import type { JsonText } from "../../config/edit/json-text.js";
import type { WrittenHook } from "./convert.js";

/** The settings file that holds an agent's own hooks in one scope. */
export interface Source {
  install: Install;
  file: string;
  text: string;
  json: JsonText;
}

export function sourceOf(install: Install, read = readExactly): Source {
  const shared = setupOf(install.adapter).files(install)[0] as SharedFile;
  const text = read(shared.file) ?? "";
  return { install, file: shared.file, text, json: openJson(shared, text.trim() ? text : "{}") };
}

/** The agents that look at this agent's settings for hooks. */
export function readersOf({ name }: Adapter, scope: InstallScope): string[] {
  if (name !== "claude-code") return [name];
  return scope === "project" ? [name, "copilot", "cursor"] : [name, "cursor"];
}

/**
 * Why one of a source's readers does not run this hook of it by itself, as the rest of a sentence about that agent.
 * hookrun's copy may leave an agent out only if there is no such reason.
 */
export function whyNotRun(reader: Adapter, { install, file, text }: Source, hook: WrittenHook): string | undefined {
  const start = startOf(install);
  if (
    install.scope === "project" &&
    !foldersSearched(start, setupOf(reader).projectSearch).includes(install.projectDir)
  )
    return `does not read that file when it is started in ${start}`;
  if (reader.name === "copilot") {
    const flaw = flawForCopilot(text);
    return flaw ? `rejects that file over ${flaw}` : whyCopilotMisses(hook);
  }
  if (reader.name !== "cursor") return undefined;
  const isMoved = install.scope === "user" && dirname(file) !== inHome(install.env, ".claude");
  return isMoved ? "does not follow CLAUDE_CONFIG_DIR" : whyCursorMisses(hook);
}

export function isCopy(
  { event, action, matcher, if: rule }: Hook,
  { entry, ...original }: { event: string; entry: JsonObject },
): boolean {
  const identity = action.kind === "command" && [event, action.command, action.args, matcher, rule];
  return sameJson(identity, [original.event, entry.command, entry.args, entry.matcher, entry.if]);
}
