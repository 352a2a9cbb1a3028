import { expand } from "brace-expansion";
import type { LiteralPart, WordPart } from "unbash";
import { unknown } from "../word.js";

const MAX_WORDS = 1000;

/** The words of `a{b,c}`, each as its parts. Words beyond the limit are stood for by one unknown word. */
export function expandBraces(parts: readonly WordPart[], written: string): WordPart[][] {
  // Only unquoted text takes part, so every other part is held by its number between NULs, which no command has.
  const held: WordPart[] = [];
  const textOf = (part: WordPart): string => {
    if (part.type === "Literal") return part.text;
    if (part.type === "BraceExpansion") return part.parts ? `{${part.parts.map(textOf).join("")}}` : part.text;
    return `\0${held.push(part) - 1}\0`;
  };
  const words = expand(parts.map(textOf).join(""), { max: MAX_WORDS + 1 });
  if (words.length > MAX_WORDS) words[MAX_WORDS] = unknown(written);
  return words.map((word) =>
    word.split("\0").flatMap((piece, index) => (index % 2 === 1 ? (held[Number(piece)] ?? []) : literal(piece))),
  );
}

const literal = (text: string): LiteralPart[] =>
  text === "" ? [] : [{ type: "Literal", text, value: text.replace(/\\\n|\\(.)/gs, "$1"), pos: 0, end: 0 }];
