import type { Command } from "commander";

export const observeCommands = (): Command[] => [];
