import { nearMiss } from "../base/near-miss.js";

/** The message for an unknown name. It suggests the closest known name, or else gives the hint. */
export function unknownName(kind: string, name: string, known: readonly string[], hint: string): string {
  const meant = nearMiss(name, known) ?? known.find((candidate) => name !== "" && candidate.startsWith(name));
  return `There is no ${kind} "${name}". ${meant ? `Did you mean "${meant}"?` : hint}`;
}
