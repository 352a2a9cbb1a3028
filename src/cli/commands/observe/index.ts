import type { Command } from "commander";
import { logsCommand } from "./logs.js";
import { replayCommand } from "./replay.js";
import { statsCommand } from "./stats.js";

export const observeCommands = (): Command[] => [logsCommand(), statsCommand(), replayCommand()];
