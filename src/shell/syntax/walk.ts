import type { ParsedScript, Pipeline, Statement, SyntaxNode } from "unbash";
import { deeper, SUCCESS, type Context, type Result } from "../context.js";
import { nestedTooDeeply } from "../limits.js";
import { recordUnclear } from "../record.js";
import { EXITED, functionKey, NO_CHANGES } from "../scope.js";
import { UNKNOWN_OUTPUT } from "../word.js";
import { visitAndOr, visitCase, visitIf } from "./branches.js";
import { eachChoice } from "./choices.js";
import { answerOfExpression, resultOfTest } from "./conditions.js";
import { visitArithmetic } from "./expand.js";
import { visitFor, visitOpenLoop } from "./loops.js";
import { withRedirections } from "./redirects.js";
import { visitCommand } from "./simple-command.js";

/** Follows one node of bash's syntax, in the order in which bash would run it. */
export function visit(node: SyntaxNode, context: Context): Result {
  const text = context.source.slice(node.pos, node.end);
  switch (node.type) {
    case "Script":
      return visitScript(node, { ...context, source: node.source ?? context.source });
    case "CompoundList":
      return visitList(node.commands, context);
    case "Statement":
      return visit(node.command, node.background ? inSubshell(context) : context);
    case "Command":
      return eachChoice(text, context, (context) => visitCommand(node, context));
    case "Pipeline":
      return visitPipeline(node, text, context);
    case "AndOr":
      return visitAndOr(node, context);
    case "If":
      return visitIf(node, context);
    case "Case":
      return visitCase(node, context);
    case "For":
    case "Select":
      return visitFor(node, context);
    case "While":
    case "ArithmeticFor":
      return visitOpenLoop(node, context);
    case "Subshell":
      return visit(node.body, inSubshell(context));
    case "Coproc":
      return visit(node.body, { ...inSubshell(context), input: UNKNOWN_OUTPUT });
    case "BraceGroup":
      return visit(node.body, deeper(context));
    case "Redirected":
      return eachChoice(text, context, (context) =>
        withRedirections(node.redirects, context, (context) => visit(node.command, { ...context, choices: undefined })),
      );
    case "Function":
      context.scope.set(functionKey(node.name.value), node);
      if (!context.script) context.shared.uncalled.set(node, text);
      context.shared.sources.set(node, context.source);
      return SUCCESS;
    case "TestCommand":
      return eachChoice(text, context, (context) => resultOfTest(answerOfExpression(node.expression, context)));
    case "ArithmeticCommand":
      visitArithmetic(node.expression, context);
      return resultOfTest(undefined);
    default:
      recordUnclear(text, context);
      return { output: UNKNOWN_OUTPUT };
  }
}

const inSubshell = (context: Context): Context => deeper(context, { scope: context.scope.child() });

/** The parser carries on after an error. What it finds there counts, and the rest of the text is unclear as well. */
function visitScript({ commands, errors = [], pos, end }: ParsedScript, context: Context): Result {
  if (errors.some(({ message }) => /nesting/.test(message))) throw nestedTooDeeply();
  const [error] = errors;
  if (error) {
    const start = commands.findLast((statement) => statement.pos <= error.pos)?.pos ?? pos;
    recordUnclear(context.source.slice(start, Math.max(end, error.pos + 1)) || context.source, context);
  }
  return visitList(commands, context);
}

function visitList(statements: readonly Statement[], context: Context): Result {
  let result = SUCCESS;
  let output = "";
  for (const statement of statements) {
    result = visit(statement, context);
    output += result.output;
    if (context.script && context.scope.alternatives(EXITED).every(Boolean)) break;
  }
  return { output, status: result.status };
}

function visitPipeline({ commands, prefixes }: Pipeline, text: string, context: Context): Result {
  let result: Result = SUCCESS;
  let { input, pipeline } = context;
  for (const command of commands) {
    const isLast = command === commands.at(-1);
    const isCaptured = context.isCaptured || !isLast;
    const stage = commands.length === 1 ? context : { ...inSubshell(context), input, pipeline, isCaptured };
    result = visit(command, stage);
    input = result.output;
    pipeline = text;
    // zsh, and bash with `lastpipe`, run the last stage in the shell itself.
    if (stage !== context && isLast) context.scope.either([NO_CHANGES, stage.scope.changes]);
  }
  if (prefixes.filter(({ type }) => type === "Negation").length % 2 === 0) return result;
  const { output, status } = result;
  return { output, status: status === "succeeds" ? "fails" : status === "fails" ? "succeeds" : "undecided" };
}
