import type { Env } from "../base/env.js";
import type { Arguments } from "../shell/arguments.js";
import type { Access, Command, Reading } from "../shell/reading.js";

/** What a rule may know beside the command or file that it judges. */
export interface Scene {
  reading: Reading;
  project: string;
  cwd: string;
  home: string;
  /** The caller's environment, with the hook's own `env`. */
  env: Env;
}

/** A command with its arguments sorted. `words` are its operands, subcommands included. */
export interface JudgedCommand extends Command {
  sorted: Arguments;
  words: string[];
}

/** One thing that a guard refuses. It matches a command, a use of a file, or the call as a whole. */
export interface Rule {
  id: string;
  /** Tells the model what is wrong and the safer way. `{}` stands for the program or the path. */
  reason: string;
  /** Patterns as in the `runs` filter, whose plain words must be next to each other. */
  runs?: readonly string[];
  /** Narrows `runs`. */
  when?: (command: JudgedCommand, scene: Scene) => boolean;
  file?: (access: Access, scene: Scene) => boolean;
  call?: (scene: Scene) => boolean;
  /** Commands that the rule must and must not match, in a project on a topic branch. The tests run them. */
  examples: { match: readonly string[]; pass: readonly string[] };
}

/** Works something out once for a call, so that a rule does not go through all commands for each of them. */
export function oncePerCall<T>(compute: (scene: Scene) => T): (scene: Scene) => T {
  const known = new WeakMap<Scene, T>();
  return (scene) => {
    if (!known.has(scene)) known.set(scene, compute(scene));
    return known.get(scene) as T;
  };
}
