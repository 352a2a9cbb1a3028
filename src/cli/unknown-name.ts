import { nearMiss } from "../base/near-miss.js";

/** Words a name that is not among the known ones, with the likely one or else a hint. */
export function unknownName(kind: string, name: string, known: readonly string[], hint: string): string {
  const meant = nearMiss(name, known) ?? known.find((candidate) => name !== "" && candidate.startsWith(name));
  return `There is no ${kind} "${name}". ${meant ? `Did you mean "${meant}"?` : hint}`;
}
