import { distance } from "fastest-levenshtein";

/** The known word that `word` is probably a typo of: one edit or swap away, or two edits for a long word. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const close = known
    .map((candidate) => ({ candidate, edits: edits(typed, candidate.toLowerCase()) }))
    .filter(({ candidate, edits }) => edits <= (candidate.length > 7 ? 2 : candidate.length > 2 ? 1 : 0));
  return close.sort((a, b) => a.edits - b.edits)[0]?.candidate;
}

function edits(a: string, b: string): number {
  if (Math.abs(a.length - b.length) > 2) return Infinity;
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  const swapped = at >= 0 && a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2) === b;
  return swapped ? 1 : distance(a, b);
}
