import { Command, Option } from "commander";
import { examples } from "../../help.js";
import { withFilterOptions } from "../../log-filter.js";
import { lazily } from "../../options.js";

export const replayCommand = (): Command =>
  withFilterOptions(
    new Command("replay").description("Run recorded calls through today's config, and show which decisions change"),
  )
    .option("--all", "the calls of every project, not only this one")
    .option("--config <file>", "use only this config; it needs no trust")
    .addOption(
      new Option("--trust", "use this project's configs as they are on disk, approved or not").conflicts("all"),
    )
    .option("--check", "exit 1 if a decision changes, or if there is nothing to replay")
    .addOption(
      new Option("--clear", "delete all recordings").conflicts([
        "event",
        "session",
        "agent",
        "since",
        "config",
        "trust",
        "check",
      ]),
    )
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nCalls are recorded while the global config has `hookSettings: { record: true }`.\nHooks really run, with HOOKRUN_REPLAY=1; observers and background hooks do not.",
    )
    .addHelpText(
      "after",
      examples("hookrun replay --trust", "hookrun replay --config draft.yaml --event before-tool-call --since 1d"),
    )
    .action(lazily(async () => (await import("./run.js")).runReplay));
