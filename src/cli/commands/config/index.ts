import type { Command } from "commander";
import { trustCommand } from "./trust.js";
import { untrustCommand } from "./untrust.js";
import { validateCommand } from "./validate.js";

export const configCommands = (): Command[] => [validateCommand(), trustCommand(), untrustCommand()];
