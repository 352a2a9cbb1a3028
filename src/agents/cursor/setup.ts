import { join } from "node:path";
import { objectOf } from "../../base/json.js";
import { folderFor, inHome, settingsIn } from "../install/agent-settings.js";
import { entriesOf } from "../install/entries.js";
import type { Install, Setup } from "../install/setup.js";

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
    return [{ file: hooksFile(install), elements: Object.fromEntries(elements), seed: { version: 1 } }];
  },
  steps(install) {
    const { version, hooks } = settingsIn(hooksFile(install));
    const unknown = Object.keys(objectOf(hooks)).find((native) => !Object.hasOwn(install.adapter.events, native));
    const flaws = [
      typeof version !== "number" && ['it has no "version"', 'Add "version": 1 there.'],
      unknown !== undefined && [`of the unknown event "${unknown}"`, "Correct its name, or remove it."],
    ].filter((flaw) => flaw !== false);
    return flaws.map(([cause, fix = ""]) => ({
      problem: `Cursor may ignore all of ${hooksFile(install)}, because ${cause}.`,
      fix,
      doubtful: true,
    }));
  },
};

const hooksFile = (install: Install): string =>
  join(folderFor(install, cursor.folder(install.env), ".cursor"), "hooks.json");
