import type { Command } from "commander";
import { addCommand } from "./add.js";
import { eventsCommand } from "./events.js";
import { initCommand } from "./init.js";
import { listCommand } from "./list.js";
import { disableCommand, enableCommand } from "./switch.js";
import { testCommand } from "./test.js";
import { trustCommand } from "./trust.js";
import { untrustCommand } from "./untrust.js";
import { validateCommand } from "./validate.js";

export const configCommands = (): Command[] =>
  [
    initCommand,
    addCommand,
    testCommand,
    listCommand,
    eventsCommand,
    validateCommand,
    trustCommand,
    untrustCommand,
    disableCommand,
    enableCommand,
  ].map((create) => create());
