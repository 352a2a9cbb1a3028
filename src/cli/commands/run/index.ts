import type { Command } from "commander";
import { fireCommand } from "../../fire/command.js";
import { cacheCommand } from "./cache.js";
import { execCommand } from "./exec/command.js";

export const runCommands = (): Command[] => [fireCommand(), execCommand(), cacheCommand()];
