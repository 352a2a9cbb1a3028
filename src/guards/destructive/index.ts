import type { Rule } from "../rule.js";
import { CLOUD_RULES } from "./cloud.js";
import { CONTAINER_RULES } from "./containers.js";
import { DATABASE_RULES } from "./databases.js";
import { FILE_RULES } from "./files.js";
import { GIT_RULES } from "./git.js";
import { MACHINE_RULES } from "./machine.js";

/** These refuse what deletes work or data for good. Deploying, and deleting what a build makes again, pass. */
export const DESTRUCTIVE_COMMANDS: readonly Rule[] = [
  ...FILE_RULES,
  ...GIT_RULES,
  ...MACHINE_RULES,
  ...CONTAINER_RULES,
  ...CLOUD_RULES,
  ...DATABASE_RULES,
];
