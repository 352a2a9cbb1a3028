import type { GuardName } from "../protocol/hook.js";
import { DESTRUCTIVE_COMMANDS } from "./destructive/index.js";
import type { Rule } from "./rule.js";
import { SECRET_FILES } from "./secret-files.js";
import { SELF_PROTECTION } from "./self-protection.js";

/** The guards that judge a tool call before it runs. The first rule that matches gives the reason. */
export const RULES: ReadonlyMap<GuardName, readonly Rule[]> = new Map([
  ["destructive-commands", DESTRUCTIVE_COMMANDS],
  ["secret-files", SECRET_FILES],
  ["self-protection", SELF_PROTECTION],
]);
