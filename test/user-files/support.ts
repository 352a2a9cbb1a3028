import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

export const ownHooks = (command) => ({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
export const settingsOf = (box) => join(box.home, ".claude/settings.json");
export const configOf = (box) => join(box.home, ".config/hookrun/config.yaml");

/** Every path in the home and the project folder. */
export const pathsIn = (box) =>
  [box.home, box.project].flatMap((top) => readdirSync(top, { recursive: true }).map((name) => join(top, name)));

/** The text of each of the user's files, and `false` for each folder or link. */
export const snapshot = (box) =>
  Object.fromEntries(
    pathsIn(box)
      .filter((path) => !path.startsWith(join(box.home, ".local")))
      .map((path) => [relative(box.base, path), lstatSync(path).isFile() && readFileSync(path, "utf8")]),
  );
