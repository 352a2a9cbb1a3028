import { Command } from "commander";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

export const serveCommand = (): Command =>
  new Command("serve")
    .description("Serve a host's events over stdin and stdout, or manage the resident server")
    .option("--stdio", "read one JSON request a line, and write one reply for each")
    .option("--config <file>", "use only this config; it needs no trust")
    .option("--trust", "trust every workspace config, as in CI")
    .addHelpText(
      "after",
      examples(`echo '{"id":1,"event":"session-start"}' | hookrun serve --stdio`, "hookrun serve status"),
    )
    .addCommand(
      new Command("status")
        .description("Show the servers that `hookrun install --resident` has led to")
        .option("--json", "print the result as JSON")
        .addHelpText("after", examples("hookrun serve status"))
        .action(lazily(async () => (await import("./manage.js")).status)),
    )
    .addCommand(
      new Command("stop")
        .description("Stop those servers once their calls have ended; the next call starts one again")
        .option("--json", "print the result as JSON")
        .addHelpText("after", examples("hookrun serve stop"))
        .action(lazily(async () => (await import("./manage.js")).stop)),
    )
    .action(lazily(async () => (await import("./stdio.js")).serve));
