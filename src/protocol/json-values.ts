import { LIMITS } from "./limits.js";

export const VALUE_LIMIT = `${LIMITS.answerValues} values of JSON`;

/** Counts the commas and opening brackets outside strings. Parsing millions of values would outlast any deadline. */
export function countValues(json: string): number {
  let [values, inString] = [0, false];
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (!inString && (character === "," || character === "[" || character === "{")) values++;
  }
  return values;
}
