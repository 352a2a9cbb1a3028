// Web pages, chat programs and word processors put in characters that look like a space, like a quote, or like nothing.

/** Each of these is the inside of a character class. */
const SPACES = "\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";
const INVISIBLE = "\\u00ad\\u200b-\\u200f\\u202a-\\u202e\\u2060\\u2066-\\u2069\\ufeff";
const QUOTES = "\\u2018-\\u201f";

const ODD_SPACE = new RegExp(`[${SPACES}]`, "g");
const ODD_QUOTE = new RegExp(`[${QUOTES}]`);
export const INVISIBLE_CHARACTER = new RegExp(`[${INVISIBLE}]`);
export const ODD_BLANK = new RegExp(`[${SPACES}${INVISIBLE}]`);
export const ODD_CHARACTER = new RegExp(`[${SPACES}${INVISIBLE}${QUOTES}]`);

const NAMES: [RegExp, string][] = [
  [/\u00a0/, "a no-break space"],
  [/\u202f/, "a narrow no-break space"],
  [/\u2002/, "an en space"],
  [/\u2003/, "an em space"],
  [/\u2009/, "a thin space"],
  [/\u3000/, "an ideographic space"],
  [/[\u2028\u2029]/, "a Unicode line separator"],
  [/\u200b/, "a zero-width space"],
  [/\ufeff/, "a zero-width no-break space, or byte order mark"],
  [/\u200c|\u200d|\u2060/, "a zero-width character"],
  [/\u00ad/, "a soft hyphen"],
  [INVISIBLE_CHARACTER, "an invisible direction mark"],
  [ODD_QUOTE, "a curly quote"],
];

/** Names a character and its line, and gives the fix. */
export function oddCharacterNote(character: string, line: number): string {
  const name = NAMES.find(([pattern]) => pattern.test(character))?.[1] ?? "a Unicode space";
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  const fix = ODD_QUOTE.test(character)
    ? "Replace the curly quotes with straight ones."
    : INVISIBLE_CHARACTER.test(character)
      ? "Delete it."
      : "Replace it with a plain space.";
  return `Line ${line} has ${name} (U+${code}). ${fix}`;
}

export const withPlainSpaces = (text: string): string => text.replace(ODD_SPACE, " ");

/** A name as it looks to its reader. */
export const withoutOddCharacters = (name: string): string => name.split(ODD_CHARACTER).join("").trim();

/** Whether a name has such a character by accident. In other scripts than Latin, some are part of the spelling. */
export const hasStrayCharacter = (name: string, kind = ODD_CHARACTER): boolean =>
  kind.test(name) && /^[\s!-~]*$/.test(withoutOddCharacters(name));

export const startsWithCurlyQuote = (text: string): boolean => ODD_QUOTE.test(text.trimStart().charAt(0));
