/** A bare value that a parser reads as a number, a boolean, null or a date, together with the text that was typed. */
export class Spelled {
  readonly #value: unknown;
  readonly #text: string;

  constructor(value: unknown, text: string) {
    this.#value = value;
    this.#text = text;
  }

  get value(): unknown {
    return this.#value;
  }

  /** js-yaml makes a key of an object with `toString`, but only if the object has a tag of its own. */
  get [Symbol.toStringTag](): string {
    return "Spelled";
  }

  toString(): string {
    return this.#text;
  }

  toJSON(): string {
    return this.#text;
  }
}
