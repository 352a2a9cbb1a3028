import type { Assignment, Command, Function as FunctionNode } from "unbash";
import { quoted } from "../../base/text.js";
import { deeper, elementsOf, SUCCESS, valueOf, type Context, type Result } from "../context.js";
import { recordExport, recordUnclear } from "../record.js";
import { aliasKey, functionKey, isElements } from "../scope.js";
import { UNKNOWN_OUTPUT } from "../word.js";
import { assignedValue, setVariable } from "./assignments.js";
import { readCode } from "./code.js";
import { expandWord } from "./expand.js";
import { withRedirections } from "./redirects.js";

/** One command with its assignments and redirections, for one choice of values. */
export function visitCommand(node: Command, context: Context): Result {
  const arrays: [name: string, elements: string[]][] = [];
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
    if (word.type === "Word") return expandWord(word, context);
    // An assignment as the argument of `export` and its kin. An array cannot pass as a word, so it is set afterwards.
    const elements = assignedValue(word, context);
    if (word.value.type === "ArrayValue" || word.index) arrays.push([word.name, elements]);
    return `${word.name}=${elements.join(" ")}`;
  });
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  return withRedirections(node.redirects, context, (context) => {
    if (words.length > 0) {
      const result = withVariables(assignments, context, (context) => call(words, node.name?.text, context));
      for (const [name, elements] of arrays) setVariable(name, elements, context);
      return result;
    }
    for (const assignment of assignments) setVariable(assignment.name, assignedValue(assignment, context), context);
    if (context.choices?.printed.size) return { output: "" };
    // `$(< file)` gives what the file holds.
    return assignments.length === 0 && node.redirects.length > 0 ? { output: context.input ?? "" } : SUCCESS;
  });
}

/** Assignments before a command hold for that command alone. */
function withVariables(assignments: Assignment[], context: Context, read: (context: Context) => Result): Result {
  if (assignments.length === 0) return read(context);
  const given = { ...context, scope: context.scope.child() };
  for (const assignment of assignments) {
    const elements = assignedValue(assignment, given);
    setVariable(assignment.name, elements, given);
    recordExport(assignment.name, elements[0] ?? "", given);
  }
  const scope = given.scope.child();
  const result = read({ ...context, scope });
  context.scope.either([scope.changes]);
  return result;
}

function call(words: string[], written: string | undefined, context: Context): Result {
  const [name = "", ...args] = words;
  // Whether aliases are on depends on the shell, so both readings count.
  const alias = written === name ? elementsOf(aliasKey(name), context)?.[0] : undefined;
  if (alias !== undefined) {
    const scope = context.scope.child();
    scope.set(aliasKey(name), undefined);
    readCode([alias, ...args.map(quoted)].join(" "), { ...context, scope });
  }
  const defined = valueOf(functionKey(name), context);
  if (defined && !isElements(defined)) return callFunction(defined, args, context);
  // Too many definitions were replaced by an unknown one.
  if (defined?.length) recordUnclear(name, context);
  return context.shared.invoke(words, context);
}

function callFunction(definition: FunctionNode, args: string[], context: Context): Result {
  const { shared } = context;
  const source = shared.sources.get(definition) ?? "";
  shared.uncalled.delete(definition);
  if (context.active.includes(definition)) {
    recordUnclear(source.slice(definition.pos, definition.end), context, "recursion");
    return { output: UNKNOWN_OUTPUT };
  }
  const scope = context.scope.child();
  scope.set("@", args);
  const frame = { scope: context.scope, earlyExits: [], locals: new Set(["@"]) };
  const active = [...context.active, definition];
  const result = shared.visit(
    definition.body,
    deeper(context, { scope, source, active, function: frame, choices: undefined }),
  );
  const endings = [scope.changes, ...frame.earlyExits];
  context.scope.either(endings.map((changes) => new Map([...changes].filter(([name]) => !frame.locals.has(name)))));
  return frame.earlyExits.length > 0 ? { output: result.output && UNKNOWN_OUTPUT } : result;
}
