import { dirname, join, sep } from "node:path";
import { evaluate, parse } from "@humanwhocodes/momoa";
import type { Env } from "../../base/env.js";
import { objectOf, type JsonObject } from "../../base/json.js";
import { userOf } from "../../state/folders.js";
import { readExactly } from "../../user-files/read.js";
import { SCOPES, type Install, type Setup } from "./setup.js";
import { startOf } from "./start-folder.js";

export const inHome = (env: Env, ...parts: string[]): string => join(userOf(env).home, ...parts);

/** The agent's folder for the scope of an install. */
export const folderFor = ({ scope, projectDir }: Install, user: string, inProject: string): string =>
  scope === "user" ? user : join(projectDir, inProject);

/** An agent's JSON settings, comments allowed. A file that is missing or does not parse counts as empty. */
export function settingsIn(...path: string[]): JsonObject {
  const text = readExactly(join(...path)) ?? "{}";
  try {
    return objectOf(evaluate(parse(text, { mode: "json5" })));
  } catch {
    return {};
  }
}

export const isWithin = (path: string, folder: unknown): boolean =>
  typeof folder === "string" && join(path, sep).startsWith(join(folder, sep));

export const ownJson = (value: JsonObject): string => `${JSON.stringify(value, null, 2)}\n`;

export const settingsFile = (setup: Setup, install: Install, inProject: string): string =>
  join(folderFor(install, setup.folder(install.env), inProject), "settings.json");

/** The user's settings, and those that an agent finds in the folder in which it is started. */
export const bothSettings = (setup: Setup, install: Install, inProject: string): string[] =>
  SCOPES.map((scope) => settingsFile(setup, { ...install, scope, projectDir: startOf(install) }, inProject));

/** Whether a `trustedFolders.json`, as Gemini and Qwen keep it, covers a folder. */
export const listsAsTrusted = (settingsFolder: string, path: string): boolean =>
  Object.entries(settingsIn(settingsFolder, "trustedFolders.json")).some(
    ([folder, level]) =>
      level !== "DO_NOT_TRUST" && isWithin(path, level === "TRUST_PARENT" ? dirname(folder) : folder),
  );
