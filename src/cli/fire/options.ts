import { fstatSync } from "node:fs";
import type { Call } from "../../engine/call.js";
import { currentFolder } from "../place.js";
import { onTermination } from "../signals.js";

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

/** A pipe or a file is told without node:tty, and without setting up a stream. */
const isTerminal = (fd: number): boolean =>
  fstatSync(fd).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(fd);

/** Whether the call is shown on stderr. */
export const isWatched = ({ verbose, quiet }: FireOptions): boolean => !quiet && (verbose ?? isTerminal(2));

/** Whether the payload is anything but what arrives on stdin. */
export const isShaped = ({ payload, set }: FireOptions): boolean => (payload ?? set) !== undefined || isTerminal(0);

/** What the flags and this process give a call. Claude Code names its project folder even to a plain `fire`. */
export function callOf(options: FireOptions): Omit<Call, "event" | "payload"> {
  // A plain copy: each read of process.env is a call into the system.
  const env = { ...process.env };
  return {
    env,
    cwd: currentFolder(),
    projectDir: env.CLAUDE_PROJECT_DIR || undefined,
    configFile: options.config,
    trust: options.trust,
    deadlineMs: options.deadline,
    dryRun: options.dryRun,
    signal: onTermination(),
  };
}
