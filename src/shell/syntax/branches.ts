import type { AndOr, Case, If, SyntaxNode } from "unbash";
import { deeper, type Context, type Result } from "../context.js";
import { patternOf } from "../glob.js";
import { FOLDER, NO_CHANGES, type Changes } from "../scope.js";
import { isKnown, UNKNOWN_OUTPUT } from "../word.js";
import { agreed, eachChoice } from "./choices.js";
import { expandText } from "./expand.js";

// In the command itself every branch counts. In a script, one that may not run is muted.

/** Reads a part in a scope of its own, and returns what it would change. */
export function visitBranch(node: SyntaxNode, isSure: boolean, context: Context): Result & { changes: Changes } {
  const scope = context.scope.child();
  const muted = context.muted || (context.script !== undefined && !isSure);
  return { ...context.shared.visit(node, deeper(context, { scope, muted })), changes: scope.changes };
}

export function visitAndOr({ commands: [first, ...rest], operators }: AndOr, context: Context): Result {
  if (!first) return { output: "" };
  const folders = context.scope.alternatives(FOLDER);
  const start = context.shared.visit(first, context);
  let { output, status } = start;
  // What a run of `&&` changes holds for the rest of that run, and after it only if all of it is known to run.
  let pending = context.scope.child();
  let isCertain = true;
  const settle = () => {
    context.scope.either(isCertain ? [pending.changes] : [NO_CHANGES, pending.changes]);
    pending = context.scope.child();
  };
  rest.forEach((command, index) => {
    const isAnd = operators[index] === "&&";
    const runs = status === (isAnd ? "succeeds" : "fails");
    const isSkipped = status === (isAnd ? "fails" : "succeeds");
    if ((isCertain && !runs) || !isAnd) settle();
    isCertain &&= runs;
    const scope = pending.child();
    // What follows `cd a ||` runs where the shell was before.
    if (!isAnd && index === 0 && start.command?.program === "cd") scope.set(FOLDER, ...folders);
    const result = visitBranch(command, runs || (isAnd && status === undefined), { ...context, scope });
    pending.either(isAnd || isCertain ? [result.changes] : [NO_CHANGES, result.changes]);
    if (result.output !== "") output += runs || isAnd ? result.output : UNKNOWN_OUTPUT;
    if (runs) status = result.status;
    else if (!isSkipped) status = status === "undecided" || result.status === "undecided" ? "undecided" : undefined;
  });
  settle();
  return { output, status };
}

export function visitIf(node: If, context: Context): Result {
  const branches: (Result & { changes: Changes })[] = [];
  /** Whether every test so far is known to fail. */
  let isReached = true;
  for (const { clause, then } of [node, ...node.elif]) {
    const test = visitBranch(clause, isReached, context);
    context.scope.either(clause === node.clause ? [test.changes] : [NO_CHANGES, test.changes]);
    const isSure: boolean = isReached && test.status === "succeeds";
    branches.push(visitBranch(then, isSure, context));
    if (isSure && context.script) return chosen(branches.slice(-1), context);
    if (test.status === "fails" && context.script) branches.pop();
    isReached &&= test.status === "fails";
  }
  branches.push(node.else ? visitBranch(node.else, isReached, context) : { output: "", changes: NO_CHANGES });
  return chosen(branches, context);
}

export function visitCase({ word, items }: Case, context: Context): Result {
  return eachChoice(word.text, context, (context) => {
    const subject = expandText(word, context);
    const branches = [{ output: "", changes: NO_CHANGES }];
    let isReached = isKnown(subject);
    for (const { pattern, body, terminator } of items) {
      const patterns = pattern.map((each) => expandText(each, context));
      const isSure = isReached && patterns.some((each) => patternOf(each).test(subject));
      const branch = visitBranch(body, isSure, { ...context, choices: undefined });
      if (isSure && context.script) return chosen([branch], context);
      if (!isReached || !context.script) branches.push(branch);
      // An item that falls through hands its changes on to the next.
      if (terminator === ";&" || terminator === ";;&") context.scope.either([NO_CHANGES, branch.changes]);
      isReached &&= !isSure && patterns.every(isKnown);
    }
    return chosen(branches, context);
  });
}

function chosen(branches: readonly (Result & { changes: Changes })[], { scope }: Context): Result {
  scope.either(branches.map(({ changes }) => changes));
  return { output: agreed(branches).output };
}
