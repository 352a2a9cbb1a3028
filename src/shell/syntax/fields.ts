import { patternSource } from "../glob.js";

/** Collects the words that one written word expands to. */
export class Fields {
  private readonly finished: string[] = [];
  private current: string | undefined;

  /** `separators` is the value of IFS, or empty where the shell does not split. */
  constructor(readonly separators: string) {}

  /** Adds text that is not split. Even empty text makes a word, as `""` does. */
  add(text: string): void {
    this.current = (this.current ?? "") + text;
  }

  /** Adds the value of an unquoted expansion. */
  addSplit(text: string): void {
    splitOn(this.separators, text).forEach((piece, index) => {
      if (index > 0) this.endWord();
      if (piece !== "") this.add(piece);
    });
  }

  endWord(): void {
    if (this.current !== undefined) this.finished.push(this.current);
    this.current = undefined;
  }

  words(): string[] {
    this.endWord();
    return this.finished;
  }
}

export const DEFAULT_SEPARATORS = " \t\n";

export function splitOn(separators: string, text: string): string[] {
  if (separators === DEFAULT_SEPARATORS) return text.split(/[ \t\n]/);
  const literal = (character: string) => ("*?".includes(character) ? `\\${character}` : patternSource(character));
  return separators === "" ? [text] : text.split(new RegExp([...separators].map(literal).join("|")));
}
