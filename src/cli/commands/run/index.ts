import type { Command } from "commander";
import { fireCommand } from "../../fire/command.js";
import { fireMain } from "../../fire/main.js";
import { cacheCommand } from "./cache.js";
import { execCommand } from "./exec/command.js";

export const runCommands = (): Command[] => [
  // Only `hookrun -- fire` gets this far.
  fireCommand().action((_event, _options, self: Command) => fireMain(self.parent?.args.slice(1) ?? [])),
  execCommand(),
  cacheCommand(),
];
