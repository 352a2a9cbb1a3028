import { Command } from "commander";
import { examples } from "../../help.js";
import { lazily } from "../../options.js";

const forServer = (name: string, description: string): Command =>
  new Command(name)
    .description(description)
    .argument("<server>", "a name under mcpServers")
    .option("--config <file>", "use only this config")
    .option("--json", "print the result as JSON")
    .addHelpText("after", examples(`hookrun mcp ${name} policy`));

export const mcpCommand = (): Command =>
  new Command("mcp")
    .description("Log in to a remote MCP server that uses OAuth, or out of it")
    .addHelpText("after", examples("hookrun mcp login policy"))
    .addCommand(
      forServer("login", "Print the address at which to log in, and store the tokens").action(
        lazily(async () => (await import("./run.js")).login),
      ),
    )
    .addCommand(
      forServer("logout", "Forget the stored tokens").action(lazily(async () => (await import("./run.js")).logout)),
    );
