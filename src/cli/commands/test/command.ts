import { Command, Option } from "commander";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

const SAMPLE = `
A case, in .hookrun/tests/guard.yaml:
  - name: refuses a forced push
    event: before-tool-call
    payload:
      tool_name: Bash
      tool_input: { command: git push -f }
    expect: { decision: deny }`;

export const testCommand = (): Command =>
  new Command("test")
    .summary("Run the cases in .hookrun/tests")
    .description("Run the cases in .hookrun/tests against this workspace's hooks; exit 1 if one fails or there is none")
    .argument("[path...]", "files or folders of cases")
    .option("--filter <text>", "only the cases with this text in their name")
    .option("--trust", "test the config as it is on disk, trusted or not, as in CI")
    .option("--config <file>", "test this config, with the cases in tests/ beside it")
    .addOption(new Option("-g, --global", "test the global config, with the cases beside it").conflicts("config"))
    .option("--json", "print the results as JSON")
    .addHelpText("after", SAMPLE)
    .addHelpText("after", examples("hookrun test", "hookrun test --trust --filter push"))
    .action(lazily(async () => (await import("./run.js")).runSuite));
