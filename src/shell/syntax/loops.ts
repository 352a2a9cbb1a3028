import type { ArithmeticFor, For, Select, While } from "unbash";
import { elementsOf, SUCCESS, type Context, type Frame, type Result } from "../context.js";
import { NO_CHANGES, sameValue } from "../scope.js";
import { unknown, UNKNOWN_OUTPUT } from "../word.js";
import { setVariable } from "./assignments.js";
import { visitBranch } from "./branches.js";
import { eachChoice } from "./choices.js";
import { expandWord, visitArithmetic } from "./expand.js";

/** How many passes the `for` loops around a command may make in all. The rest get one pass with an unknown value. */
const MAX_PASSES = 100;

export function visitFor({ type, name, wordlist, body }: For | Select, context: Context): Result {
  return eachChoice(name.text, context, (context) => {
    const rest = unknown(`$${name.value}`);
    const listed = wordlist?.flatMap((word) => expandWord(word, context)) ?? elementsOf("@", context) ?? [rest];
    const room = Math.max(1, Math.floor(MAX_PASSES / context.repeats));
    const values = listed.length > room || listed.length === 0 ? [...listed.slice(0, room - 1), rest] : listed;
    const inLoop = { ...context, choices: undefined, repeats: context.repeats * values.length };
    const outputs = values.map((value) =>
      onePass(inLoop, (context) => {
        setVariable(name.value, [value], context);
        return visitAndKeep(body, type === "For" && listed.length > 0, context);
      }),
    );
    return { output: outputs.join("") };
  });
}

/** A loop of unknown length is read twice: the second time, whatever the first pass changed may be anything. */
export function visitOpenLoop(node: While | ArithmeticFor, context: Context): Result {
  const pass = (context: Context): Result => {
    if (node.type === "While") {
      const { status } = visitAndKeep(node.clause, true, context);
      return visitAndKeep(node.body, status === (node.kind === "while" ? "succeeds" : "fails"), context);
    }
    for (const part of [node.initialize, node.test, node.update]) visitArithmetic(part, context);
    return visitAndKeep(node.body, false, context);
  };
  const scope = context.scope.child();
  const output = onePass({ ...context, scope }, pass);
  const changed = [...scope.changes].filter(([name, values]) => {
    const before = context.scope.alternatives(name);
    return !values.every((value) => before.some((other) => sameValue(other, value)));
  });
  for (const [name, values] of changed) context.scope.set(name, ...values, undefined);
  if (changed.length > 0) onePass(context, pass);
  return output === "" ? SUCCESS : { output: `${output}${UNKNOWN_OUTPUT}\n` };
}

/** A pass may not happen, and may be cut short by `break` or `continue`. Returns what it prints. */
function onePass(context: Context, read: (context: Context) => Result): string {
  const scope = context.scope.child();
  const loop: Frame = { scope: context.scope, earlyExits: [] };
  const { output } = read({ ...context, scope, loop });
  context.scope.either([NO_CHANGES, scope.changes, ...loop.earlyExits]);
  return output;
}

function visitAndKeep(node: While["body"], isSure: boolean, context: Context): Result {
  const result = visitBranch(node, isSure, context);
  context.scope.either([result.changes]);
  return result;
}
