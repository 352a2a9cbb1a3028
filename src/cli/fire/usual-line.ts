import type { HookrunError } from "../../protocol/errors.js";
import { LIMITS } from "../../protocol/limits.js";
import type { FireOptions } from "./options.js";

export interface CommandLine {
  event: string;
  options: FireOptions;
  /** What is wrong with it. The rest is then as much as could be read. */
  slip?: HookrunError;
}

/**
 * Reads the command lines that agents and scripts send on every event, which spares those calls from loading commander.
 * Any other line, right or wrong, is commander's.
 */
export function readUsualLine([event = "-", ...words]: readonly string[]): CommandLine | undefined {
  const options: FireOptions = {};
  for (let flag; (flag = words.shift()) !== undefined;) {
    if (flag === "--trust") options.trust = true;
    else if (flag === "--exit-zero") options.exitZero = true;
    else {
      const value = words.shift() ?? "-";
      if (value.startsWith("-")) return undefined;
      if (flag === "--agent") options.agent = value;
      else if (flag === "--entry") options.entry = value;
      else if (flag === "--config") options.config = value;
      else if (flag === "--deadline" && isSeconds(Number(value))) options.deadline = Number(value) * 1000;
      else return undefined;
    }
  }
  return event.startsWith("-") ? undefined : { event, options };
}

const isSeconds = (number: number): boolean =>
  Number.isInteger(number) && number > 0 && number * 1000 <= LIMITS.durationMs;
