import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { anthropic } from "../models/anthropic.mjs";

export const packages = ["@github/copilot@1.0.102"];

export const respond = anthropic({
  shellTool: "bash",
  shellInput: (command) => ({ command, description: "Run a command" }),
});

// The starting folder is trusted, unless config.json lists trusted folders: then that list decides, as for a user.
function trustFlags(home) {
  const config = join(home, ".copilot", "config.json");
  return existsSync(config) && readFileSync(config, "utf8").includes("trustedFolders") ? [] : ["--trust-folder"];
}

export function launch({ home, baseUrl, bin, prompt }) {
  return {
    command: join(bin, "copilot"),
    args: [
      "--prompt",
      prompt,
      "--allow-all-tools",
      "--allow-all-paths",
      ...trustFlags(home),
      "--disable-client-telemetry",
      "--output-format",
      "json",
    ],
    env: {
      // Copilot unpacks over 200 MB on its first start. Keep that beside the install, not in every home.
      COPILOT_PKG_CACHE_HOME: join(bin, "..", "..", "unpacked"),
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: baseUrl,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "claude-sonnet-4.5",
    },
  };
}
