import type { Command } from "commander";
import { fireCommand } from "../../fire/command.js";
import { cacheCommand } from "./cache.js";

export const runCommands = (): Command[] => [fireCommand(), cacheCommand()];
