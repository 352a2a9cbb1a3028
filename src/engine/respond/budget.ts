import { join } from "node:path";
import { fingerprint } from "../../base/fingerprint.js";
import { CONTEXT_SEPARATOR, STALE_MARK } from "../../protocol/response.js";
import type { ContextItem } from "../../state/session-record.js";
import type { Call } from "../call.js";

/** How far past a cut the text is read, to find the boundary of the grapheme cluster that the cut falls in. */
const CLUSTER_CHARS = 64;

/**
 * Cuts context to each hook's `maxChars`, each layer's budget, the largest of those budgets, and the agent's cap.
 * The limits hold for the texts joined, notes included.
 */
export function fitContext(
  entries: readonly ContextItem[],
  { abilities, store }: Pick<Call, "abilities" | "store">,
): ContextItem[] {
  if (entries.length === 0) return [];
  const room = new Map(entries.map((entry) => [entry, Math.min(entry.text.length, entry.maxChars ?? Infinity)]));
  const limit = (group: readonly ContextItem[], budget: number) => {
    const sizes = share(
      group.map((entry) => room.get(entry) ?? 0),
      budget - overheadOf(group),
    );
    for (const [index, entry] of group.entries()) room.set(entry, sizes[index] ?? 0);
  };
  for (const layer of new Set(entries.map((entry) => entry.layer))) {
    const group = entries.filter((entry) => entry.layer === layer);
    limit(group, budgetOf(group));
  }
  limit(entries, Math.min(budgetOf(entries), abilities.maxContextChars ?? Infinity));
  const inBytes = entries.map((entry) => Buffer.byteLength(entry.text.slice(0, room.get(entry))));
  const bytes =
    abilities.maxContextBytes === undefined ? [] : share(inBytes, abilities.maxContextBytes - overheadOf(entries));

  return entries.flatMap((entry, index) => {
    const [maxChars, maxBytes] = [room.get(entry) ?? 0, bytes[index] ?? Infinity];
    if (entry.text.length <= maxChars && (inBytes[index] ?? 0) <= maxBytes) return [entry];
    const file = join(store.folderOf("overflow"), `${fingerprint(entry.text)}.txt`);
    const notes = [
      ...(store.writeFile(file, entry.text) ? [`\n[cut; the whole text is in ${file}]`] : []),
      "\n[cut]",
      "",
    ];
    const note = notes.find((text) => text.length < maxChars && Buffer.byteLength(text) < maxBytes) ?? "";
    const text = head(entry.text, maxChars - note.length, maxBytes - Buffer.byteLength(note)) + note;
    return text === "" ? [] : [{ ...entry, text }];
  });
}

const budgetOf = (entries: readonly ContextItem[]): number => Math.max(...entries.map(({ budget }) => budget));

const overheadOf = (entries: readonly ContextItem[]): number =>
  (entries.length - 1) * CONTEXT_SEPARATOR.length + entries.filter(({ stale }) => stale).length * STALE_MARK.length;

/** Equal shares of a total; what a small claim leaves over goes to the larger ones. */
function share(claims: readonly number[], total: number): number[] {
  const shares = [...claims];
  const bySize = [...claims.entries()].sort(([, a], [, b]) => a - b);
  for (const [rank, [index, claim]] of bySize.entries()) {
    shares[index] = Math.max(0, Math.min(claim, Math.floor(total / (claims.length - rank))));
    total -= shares[index];
  }
  return shares;
}

/** The start of a text that fits both limits, cut between grapheme clusters. */
function head(text: string, chars: number, bytes: number): string {
  const end =
    bytes === Infinity ? chars : new TextEncoder().encodeInto(text.slice(0, chars), new Uint8Array(bytes)).read;
  return text.slice(0, new Intl.Segmenter().segment(text.slice(0, end + CLUSTER_CHARS)).containing(end)?.index ?? end);
}
