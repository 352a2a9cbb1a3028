import { LIMITS } from "../../protocol/limits.js";
import type { CommandLine, FireOptions } from "./options.js";

/**
 * Reads the command lines that agents and scripts send on every event, which spares those calls from loading commander.
 * Any other line, right or wrong, gives undefined and is left to commander.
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
