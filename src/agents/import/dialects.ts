import { CODEX_TOOLS } from "../codex/adapter.js";
import type { ToolTable } from "../common/tools.js";
import { GEMINI_TOOLS } from "../gemini/adapter.js";
import { QWEN_TOOLS } from "../qwen/adapter.js";

/** How an agent's command hooks are written, where they take Claude Code's nested shape. */
export interface Dialect {
  /** The milliseconds that the agent gives a hook, from its `timeout` key. */
  timeoutMs(timeout: number | undefined, native: string): number;
  /** The handler keys that hookrun takes under the same name. */
  kept: readonly string[];
  tools: ToolTable;
  /** The variables that the agent gives a hook, with hookrun's for each. */
  variables?: Readonly<Record<string, string>>;
  /** A matcher of plain names also matches part of a name. */
  partialMatch?: boolean;
  /**
   * Files beside the agent's settings whose hooks are not imported. `pattern` detects hooks there, and `why` is the
   * reason shown to the user.
   */
  unread?: { name: string; pattern: RegExp; why: string }[];
}

const [PROJECT, SESSION] = ["HOOKRUN_PROJECT_DIR", "HOOKRUN_SESSION_ID"];

export const DIALECTS: Readonly<Record<string, Dialect>> = {
  "claude-code": {
    timeoutMs: (seconds, native) => (seconds ?? { UserPromptSubmit: 30, SessionEnd: 1.5 }[native] ?? 600) * 1000,
    kept: ["args", "shell", "if", "once", "onFailure"],
    tools: {},
    unread: [
      { name: "settings.local.json", pattern: /"hooks"/, why: "they are personal, and the project's config is shared" },
    ],
  },
  codex: {
    timeoutMs: (seconds, native) => (seconds ?? (native === "SessionEnd" ? 1 : 600)) * 1000,
    kept: [],
    // Codex also matches a patch by either of Claude Code's names.
    tools: { ...CODEX_TOOLS, apply_patch: ["Edit|Write"], Edit: ["Edit|Write"], Write: ["Edit|Write"] },
    unread: [
      { name: "config.toml", pattern: /^\s*\[\[hooks\./m, why: "only hooks.json is read; move them there first" },
    ],
  },
  gemini: {
    timeoutMs: (milliseconds = 60_000) => milliseconds,
    kept: ["env", "description"],
    tools: GEMINI_TOOLS,
    variables: {
      GEMINI_PROJECT_DIR: PROJECT,
      GEMINI_CWD: PROJECT,
      CLAUDE_PROJECT_DIR: PROJECT,
      GEMINI_SESSION_ID: SESSION,
    },
    partialMatch: true,
  },
  qwen: {
    timeoutMs: (timeout = 60) => (timeout >= 1000 ? timeout : timeout * 1000),
    kept: ["env", "description", "shell"],
    tools: QWEN_TOOLS,
    variables: { QWEN_PROJECT_DIR: PROJECT, GEMINI_PROJECT_DIR: PROJECT, QWEN_CODE_SESSION_ID: SESSION },
    partialMatch: true,
  },
};
