import { effectsOf } from "../../src/shell/effects.js";
import { readToolCall } from "../../src/shell/read.js";
import { bash } from "../support/sandbox.js";

/** Reads a command as the engine does, in a sandbox's project. */
export function readIn(box, command, env = {}) {
  const context = { user: { home: box.home }, environment: { project_dir: box.project } };
  return readToolCall({ ...bash(command), cwd: box.project, host: "cli", context }, { ...box.env, ...env });
}

/** The effects of a command, with each command as one text and each path from the project or the home folder. */
export function effectsIn(box, command, env = {}) {
  const { commands, ...rest } = effectsOf(readIn(box, command, env));
  const short = (text) => text.replaceAll(`${box.project}/`, "").replaceAll(box.project, ".").replaceAll(box.home, "~");
  return {
    commands: commands.map(({ program, args }) => short([program, ...args].join(" "))),
    ...Object.fromEntries(Object.entries(rest).map(([key, texts]) => [key, texts.map(short)])),
  };
}
