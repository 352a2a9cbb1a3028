import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../../protocol/hook.js";
import type { Adapter } from "../adapter.js";
import type { Setup } from "../install/setup.js";
import { openclaw, opencode, pi } from "./bridged.js";
import { codex } from "./codex.js";
import { claudeCode, copilot, cursor, gemini, qwen } from "./command-hooks.js";
import { kiro } from "./kiro.js";

const SETUPS: Readonly<Record<string, Setup>> = {
  "claude-code": claudeCode,
  ...{ codex, copilot, gemini, qwen, cursor, kiro, pi, opencode, openclaw },
};

export function setupOf({ name }: Adapter): Setup {
  const setup = SETUPS[name];
  if (!setup) throw new Error(`The agent ${name} has no setup.`);
  return setup;
}

/** Whether the agent is on this machine: its command is on PATH, or it has a folder of settings. */
export function isPresent(adapter: Adapter, env: Env): boolean {
  const setup = setupOf(adapter);
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const commands = folders.flatMap((folder) => setup.programs.map((program) => join(folder, program)));
  return [setup.folder(env), ...commands].some((path) => existsSync(path));
}
