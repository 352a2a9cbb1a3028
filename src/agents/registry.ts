import { HookrunError } from "../protocol/errors.js";
import type { Env } from "../protocol/hook.js";
import { isObject } from "../protocol/json.js";
import { nearMiss } from "../protocol/near-miss.js";
import type { Adapter } from "./adapter.js";
import { claudeCode } from "./adapters/claude-code.js";
import { codex } from "./adapters/codex.js";
import { copilot } from "./adapters/copilot.js";
import { cursor } from "./adapters/cursor.js";
import { gemini } from "./adapters/gemini.js";
import { kiro } from "./adapters/kiro.js";
import { openclaw } from "./adapters/openclaw.js";
import { opencode } from "./adapters/opencode.js";
import { pi } from "./adapters/pi.js";
import { qwen } from "./adapters/qwen.js";

export const ADAPTERS: readonly Adapter[] = [
  claudeCode,
  codex,
  copilot,
  gemini,
  qwen,
  cursor,
  kiro,
  pi,
  opencode,
  openclaw,
];

const OTHER_NAMES = new Map([
  ["claude", claudeCode],
  ["gemini-cli", gemini],
  ["qwen-code", qwen],
  ["amazon-q", kiro],
]);

export const findAdapter = (name: string): Adapter | undefined =>
  ADAPTERS.find((adapter) => adapter.name === name.toLowerCase()) ?? OTHER_NAMES.get(name.toLowerCase());

/** The agent that this name is a slip for. */
export const meantAdapter = (name: string): Adapter | undefined =>
  findAdapter(nearMiss(name, [...ADAPTERS.map((adapter) => adapter.name), ...OTHER_NAMES.keys()]) ?? "");

export function adapterNamed(name: string): Adapter {
  const adapter = findAdapter(name);
  if (adapter) return adapter;
  const meant = meantAdapter(name);
  const fix = meant ? `Did you mean ${meant.name}?` : `The agents are ${ADAPTERS.map(({ name }) => name).join(", ")}.`;
  throw new HookrunError("usage", `Unknown agent ${JSON.stringify(name)}. ${fix}`);
}

/**
 * Copilot and Cursor also run Claude Code's entries, with their own payloads and rules. The payload decides, because
 * a real Claude Code can be started from either and inherit its environment.
 */
export function realHost(named: Adapter, raw: unknown, env: Env): Adapter {
  if (named !== claudeCode || !isObject(raw)) return named;
  if ("cursor_version" in raw) return cursor;
  return env.COPILOT_CLI && "timestamp" in raw ? copilot : named;
}
