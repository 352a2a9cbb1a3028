import type { Answer } from "../generated/answer.js";

export type { Answer };
export type Decision = "none" | NonNullable<Answer["decision"]>;

export const STRICTNESS: readonly unknown[] = ["none", "allow", "ask", "deny"];

export const isRefusal = (answer: Answer | undefined): boolean => answer?.decision === "deny" || answer?.halt === true;

/** deny beats ask beats allow beats none. */
export function strictest(decisions: readonly (Decision | undefined)[]): Decision {
  return decisions.reduce<Decision>((a, b = "none") => (STRICTNESS.indexOf(b) > STRICTNESS.indexOf(a) ? b : a), "none");
}
