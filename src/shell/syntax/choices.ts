import type { Choices, Context, Result } from "../context.js";
import { recordUnclear } from "../record.js";
import type { Changes } from "../scope.js";
import { UNKNOWN_OUTPUT } from "../word.js";

const MAX_COMBINATIONS = 16;

/** Reads one command once for each combination of the values that its variables may have. */
export function eachChoice(text: string, context: Context, read: (context: Context) => Result): Result {
  const choices: Choices = { picked: new Map(), printed: new Map() };
  const branches: Changes[] = [];
  const results: Result[] = [];
  do {
    if (results.length === MAX_COMBINATIONS) {
      recordUnclear(text, context);
      break;
    }
    context.budget.spend(1);
    const scope = context.scope.child();
    results.push(read({ ...context, scope, choices }));
    branches.push(scope.changes);
  } while (advance(choices));
  context.scope.either(branches);
  return agreed(results);
}

/** The result that several alternatives have in common. */
export function agreed(results: readonly Result[]): Result {
  const [first = { output: "" }] = results;
  if (results.length <= 1) return first;
  return {
    output: results.every(({ output }) => output === first.output) ? first.output : UNKNOWN_OUTPUT,
    status: results.every(({ status }) => status === first.status) ? first.status : "undecided",
  };
}

/** Moves on to the next combination, as an odometer does. Returns false after the last. */
function advance({ picked }: Choices): boolean {
  for (const [key, choice] of [...picked].reverse()) {
    if (++choice.index < choice.count) return true;
    picked.delete(key);
  }
  return false;
}
