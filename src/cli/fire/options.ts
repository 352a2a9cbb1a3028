import { isatty } from "node:tty";
import { Command, InvalidArgumentError } from "commander";
import type { Call } from "../../engine/call.js";
import { parseDuration } from "../../protocol/duration.js";
import { examples } from "../help.js";
import { currentFolder } from "../place.js";
import { onTermination } from "../signals.js";

export interface FireOptions {
  agent?: string;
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

export function defineFire(): Command {
  return new Command("fire")
    .description("Run the hooks of an event: a JSON payload on stdin, one JSON response on stdout")
    .configureHelp({ minWidthToWrap: 12 })
    .argument("<event>", "an event, by any of its names")
    .option("--agent <name>", "speak this agent's hook protocol on stdin and stdout")
    .option("--config <file>", "use only this config; it needs no trust")
    .option("--trust", "trust every workspace config for this call, as in CI")
    .option("--deadline <duration>", "bound the whole call, such as 30 or 500ms", deadlineOf)
    .option("--dry-run", "show which hooks would run and why the others would not")
    .option("--exit-zero", "exit 0 on deny and ask, for scripts under set -e")
    .option("--payload <file>", "read the payload from this file")
    .option("--set <field=value>", "set a field of the payload; field:=value takes JSON (repeatable)", collect)
    .option("-v, --verbose", "show the verdict and a timeline on stderr; the default at a terminal")
    .option("-q, --quiet", "show no timeline, even at a terminal")
    .addHelpText(
      "after",
      "\nWith a terminal on stdin, a sample payload is used.\nExit code: 0 go ahead, 2 deny or halt, 3 ask, 1 hookrun could not do its job.",
    )
    .addHelpText(
      "after",
      examples(
        "hookrun fire before-tool-call --set tool_input.command='git push -f'",
        `echo '{"prompt":"Fix the build"}' | hookrun fire user-prompt-submit`,
        "hookrun fire PreToolUse --dry-run < payload.json",
      ),
    );
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function deadlineOf(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds) return milliseconds;
  throw new InvalidArgumentError("Give seconds above 0, or a number with a unit such as 500ms or 2m.");
}

/** Whether the call is shown on stderr. `process.stderr.isTTY` would set up a stream on every call. */
export const isWatched = ({ verbose, quiet }: FireOptions): boolean => !quiet && (verbose ?? isatty(2));

/** Whether the payload is anything but what arrives on stdin. */
export const isShaped = ({ payload, set }: FireOptions): boolean => (payload ?? set) !== undefined || isatty(0);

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
