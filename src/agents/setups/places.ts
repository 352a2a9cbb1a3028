import { join, sep } from "node:path";
// Its main entry is UMD, which cannot be bundled.
import { parse } from "jsonc-parser/lib/esm/main.js";
import type { Env } from "../../protocol/hook.js";
import type { JsonObject } from "../../protocol/json.js";
import { userOf } from "../../state/folders.js";
import { objectOf } from "../fields.js";
import { readExactly } from "../install/files.js";
import type { Install } from "../install/setup.js";

export const inHome = (env: Env, ...parts: string[]): string => join(userOf(env).home, ...parts);

/** The agent's folder for the scope of an install. */
export const folderFor = ({ scope, projectDir }: Install, user: string, inProject: string): string =>
  scope === "user" ? user : join(projectDir, inProject);

/** As much of an agent's JSON file as can be read. */
export const settingsIn = (...path: string[]): JsonObject => objectOf(parse(readExactly(join(...path)) ?? ""));

export const isWithin = (path: string, folder: unknown): boolean =>
  typeof folder === "string" && join(path, sep).startsWith(join(folder, sep));

export const ownJson = (value: JsonObject): string => `${JSON.stringify(value, null, 2)}\n`;
