import { join } from "node:path";
import { folderFor, inHome } from "../install/agent-settings.js";
import { bridgeSource } from "../install/bridge.js";
import type { Setup } from "../install/setup.js";

export const opencode: Setup = {
  programs: ["opencode"],
  folder: (env) => join(env.XDG_CONFIG_HOME || inHome(env, ".config"), "opencode"),
  projectSearch: "upward",
  files: (install) => [
    {
      file: join(folderFor(install, opencode.folder(install.env), ".opencode"), "plugins", "hookrun.js"),
      text: bridgeSource(install),
    },
  ],
};
