import { join, sep } from "node:path";
import { evaluate, parse } from "@humanwhocodes/momoa";
import type { Env } from "../../base/env.js";
import { objectOf, type JsonObject } from "../../base/json.js";
import { userOf } from "../../state/folders.js";
import { readExactly } from "./files.js";
import type { Install, Setup } from "./setup.js";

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

export const bothSettings = (setup: Setup, install: Install, inProject: string): string[] =>
  (["user", "project"] as const).map((scope) => settingsFile(setup, { ...install, scope }, inProject));
