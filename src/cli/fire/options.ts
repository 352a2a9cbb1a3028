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
}

export function defineFire(): Command {
  return new Command("fire")
    .description("Run the hooks of an event: a JSON payload on stdin, one JSON response on stdout")
    .argument("<event>", "an event, by any of its names")
    .option("--agent <name>", "speak this agent's hook protocol on stdin and stdout")
    .option("--config <file>", "use only this config; it needs no trust")
    .option("--trust", "trust every workspace config for this call, as in CI")
    .option("--deadline <duration>", "bound the whole call, such as 30 or 500ms", deadlineOf)
    .option("--dry-run", "show which hooks would run and why the others would not")
    .option("--exit-zero", "exit 0 on deny and ask, for scripts under set -e")
    .addHelpText("after", "\nExit code: 0 go ahead, 2 deny or halt, 3 ask, 1 hookrun could not do its job.")
    .addHelpText(
      "after",
      examples(
        `echo '{"prompt":"Fix the build"}' | hookrun fire user-prompt-submit`,
        "hookrun fire PreToolUse --dry-run < payload.json",
      ),
    );
}

function deadlineOf(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds) return milliseconds;
  throw new InvalidArgumentError("Give seconds above 0, or a number with a unit such as 500ms or 2m.");
}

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
