import { PastLimit } from "../protocol/errors.js";

/** The limits of the reader. docs/guards.md states them. */
export const MAX_COMMAND_CHARS = 1024 * 1024;
export const MAX_SCRIPT_BYTES = 64 * 1024;
export const MAX_NESTING = 64;
export const MAX_STEPS = 100_000;
/** All the scripts that one call runs share this many steps. */
export const MAX_SCRIPT_STEPS = 10_000;

/** A reading of no more steps than this cannot take long, whatever its text. */
export const FEW_STEPS = 50;

const CHARS_IN_A_STEP = 200;

export const nestedTooDeeply = (): PastLimit => new PastLimit(`is nested too deeply (over ${MAX_NESTING} levels)`);

/** Bounds the work of a reading, which loops, functions and variables could make far larger than its text. */
export class Budget {
  constructor(private steps: number) {}

  spend(steps: number): void {
    this.steps -= steps;
    if (this.isSpent) throw new PastLimit(`takes more than ${MAX_STEPS} steps to follow`);
  }

  get isSpent(): boolean {
    return this.steps < 0;
  }

  spendOn(text: string): string {
    this.spend(text.length / CHARS_IN_A_STEP);
    return text;
  }
}
