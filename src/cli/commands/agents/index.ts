import type { Command } from "commander";

export const agentCommands = (): Command[] => [];
