import { Command, Option } from "commander";
import { examples } from "../../help.js";
import { countOf, withFilterOptions } from "../../log-filter.js";
import type { LogsOptions } from "./list.js";

export function logsCommand(): Command {
  const command = new Command("logs")
    .description("Show recent calls and what each hook did, or one run in full")
    .argument("[run]", "a run id, or its start");
  return withFilterOptions(command)
    .option("--hook <id>", "only this hook")
    .option("--failures", "only failed hooks, timeouts and errors")
    .addOption(
      new Option("--decision <decision>", "only calls that came out so").choices(["deny", "ask", "allow", "none"]),
    )
    .option("-n, --limit <count>", 'show the last so many, or "all" (default: 20)', countOf)
    .option("-f, --follow", "keep showing what is logged")
    .option("--payload", "print the run's recorded payload")
    .option("--json", "print the log's own lines, one JSON object each")
    .addHelpText(
      "after",
      examples(
        "hookrun logs --follow",
        "hookrun logs --hook guard --failures --since 1d",
        "hookrun logs 3f9a1c2e",
        "hookrun logs 3f9a1c2e --payload | hookrun fire before-tool-call",
      ),
    )
    .action(async (run: string | undefined, options: LogsOptions & { payload?: boolean }, self: Command) => {
      if (run !== undefined) return (await import("./one-run.js")).showRun(run, options);
      if (options.payload) self.error("error: --payload needs a run id, as `hookrun logs` shows them.");
      return (await import("./list.js")).listLogs(options);
    });
}
