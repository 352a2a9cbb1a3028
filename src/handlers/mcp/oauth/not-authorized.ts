import { failed, type AttemptResult } from "../../../protocol/outcome.js";
import { shellWord } from "../../../base/text.js";

export const loginCommand = (server: string): string => `\`hookrun mcp login ${shellWord(server)}\``;

/** A call has no token that its server takes. Without `problem`, a login mends that. */
export class NotAuthorized extends Error {
  constructor(
    private readonly server: string,
    private readonly problem?: string,
  ) {
    super("Unauthorized");
  }

  /** `folder` is the workspace whose config has the hook. */
  failureIn(folder: string | undefined): AttemptResult {
    if (this.problem !== undefined) return failed("service", "could not get a token for its MCP server", this.problem);
    // The command is part of the cause, because that is what a denial repeats.
    return failed(
      "service",
      `is not logged in to its MCP server (run ${loginCommand(this.server)}${folder ? ` in ${folder}` : ""})`,
    );
  }
}
