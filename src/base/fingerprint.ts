/**
 * A 64-bit hash of a text, in hex, from two FNV-1a style lanes. It names files and detects changes without loading
 * node:crypto, which would add 2.5 ms to every call. It is not collision-proof, so trust never rests on it. Stored
 * state is looked up by this hash, so the algorithm must not change.
 */
export function fingerprint(text: string): string {
  let [a, b] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    a = Math.imul(a ^ unit, 0x01000193);
    b = Math.imul(b ^ unit, 0x5bd1e995);
    b ^= b >>> 15;
  }
  return hex(a) + hex(b);
}

/**
 * Detects damage to a long text: its bytes, as one number, modulo a large odd one. On a few thousand characters, the
 * loop in `fingerprint` would start V8's optimising compiler, which costs a call 5 ms.
 */
export function checksum(text: string): string {
  return (BigInt(`0x1${Buffer.from(text).toString("hex")}`) % 0xd1b54a32d192ed03n).toString(16);
}

const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, "0");

/** Unique enough for a run or a temporary file; not a secret. */
export const randomId = (): string => hex(Math.random() * 2 ** 32) + hex(Math.random() * 2 ** 32);
