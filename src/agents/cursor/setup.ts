import { join } from "node:path";
import { folderFor, inHome } from "../install/agent-settings.js";
import { entriesOf } from "../install/entries.js";
import type { Setup } from "../install/setup.js";

export const cursor: Setup = {
  programs: ["cursor", "cursor-agent"],
  folder: (env) => inHome(env, ".cursor"),
  files(install) {
    // Cursor's own limit of five continuations would cut hookrun's count short.
    const elements = entriesOf(install).map(
      ({ native, command, seconds }) =>
        [
          native,
          { command, timeout: seconds, ...(/^(subagentS|s)top$/.test(native) && { loop_limit: null }) },
        ] as const,
    );
    const file = join(folderFor(install, cursor.folder(install.env), ".cursor"), "hooks.json");
    return [{ file, elements: Object.fromEntries(elements), seed: { version: 1 } }];
  },
};
