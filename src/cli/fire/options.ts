import type { CallRequest } from "../../engine/call.js";
import type { HookrunError } from "../../protocol/errors.js";
import type { FireInput } from "./input.js";

export interface FireOptions {
  agent?: string;
  entry?: string;
  config?: string;
  trust?: boolean;
  deadline?: number;
  dryRun?: boolean;
  exitZero?: boolean;
  payload?: string;
  set?: string[];
  verbose?: boolean;
  quiet?: boolean;
}

/** A command line of `fire`, as far as it could be read. */
export interface CommandLine {
  event: string;
  options: FireOptions;
  usageError?: HookrunError;
  /** The text to print, if the line asks for help. */
  help?: string;
}

/** What the flags and the caller give a request. Claude Code names its project folder even to a plain `fire`. */
export function requestOf(
  options: FireOptions,
  { env, cwd, signal, delegate, warnings }: Pick<FireInput, "env" | "cwd" | "signal" | "delegate" | "warnings">,
): Omit<CallRequest, "event" | "payload"> {
  return {
    env,
    cwd,
    signal,
    delegate,
    warnings,
    projectDir: env.CLAUDE_PROJECT_DIR || undefined,
    configFile: options.config,
    trust: options.trust,
    deadlineMs: options.deadline,
    dryRun: options.dryRun,
  };
}
