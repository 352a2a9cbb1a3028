import type { TestExpression } from "unbash";
import { folderOf, type Context, type Result } from "../context.js";
import { patternOf } from "../glob.js";
import { absolute, statOf } from "../paths.js";
import { isKnown } from "../word.js";
import { expandText, noteHiddenCode } from "./expand.js";

// The answer of a test decides which parts of a script run beyond doubt. Undefined means that it is not known.

type Answer = boolean | undefined;

export const resultOfTest = (answer: Answer): Result => ({
  output: "",
  status: answer === undefined ? "undecided" : answer ? "succeeds" : "fails",
});

/** `[[ … ]]`. Every word of it is expanded, for its commands. */
export function answerOfExpression(node: TestExpression, context: Context): Answer {
  switch (node.type) {
    case "TestUnary":
      return answerOfWords([node.operator, expandText(node.operand, context)], context);
    case "TestBinary": {
      const [left, right] = [expandText(node.left, context), expandText(node.right, context)];
      const answer = answerOfWords([left, node.operator, right], context);
      if (answer === undefined || !node.operator.endsWith("=") || /["']/.test(node.right.text)) return answer;
      return patternOf(right).test(left) === (node.operator !== "!=");
    }
    case "TestLogical": {
      const answers = node.operands.map((operand) => answerOfExpression(operand, context));
      const decisive = node.operator === "||";
      return answers.includes(decisive) ? decisive : answers.includes(undefined) ? undefined : !decisive;
    }
    case "TestNot": {
      const answer = answerOfExpression(node.operand, context);
      return node.negations.length % 2 === 1 ? negated(answer) : answer;
    }
    case "TestGroup":
      return answerOfExpression(node.expression, context);
  }
}

/** The arguments of `test`. */
export function answerOfWords(words: readonly string[], context: Context): Answer {
  for (const word of words) noteHiddenCode(word, context);
  if (!words.every(isKnown) || words.length > 4) return undefined;
  const [first = "", second = "", third = ""] = words;
  if (first === "!" && words.length > 1) return negated(answerOfWords(words.slice(1), context));
  if (words.length < 2) return first !== "";
  if (words.length > 2) return words.length === 3 ? COMPARISONS.get(second)?.(first, third) : undefined;
  if (first === "-z" || first === "-n") return (second === "") === (first === "-z");
  if (!/^-[edf]$/.test(first) || !context.shared.usesDisk || context.remote) return undefined;
  // A file that is missing now may be made before the test runs.
  const found = statOf(absolute(second, folderOf(context)));
  return found && (first === "-e" || found.isDirectory() === (first === "-d"));
}

const negated = (answer: Answer): Answer => (answer === undefined ? undefined : !answer);

const COMPARISONS = new Map<string, (left: string, right: string) => boolean>([
  ["=", (left, right) => left === right],
  ["==", (left, right) => left === right],
  ["!=", (left, right) => left !== right],
  ["-eq", (left, right) => Number(left) === Number(right)],
  ["-ne", (left, right) => Number(left) !== Number(right)],
  ["-lt", (left, right) => Number(left) < Number(right)],
  ["-le", (left, right) => Number(left) <= Number(right)],
  ["-gt", (left, right) => Number(left) > Number(right)],
  ["-ge", (left, right) => Number(left) >= Number(right)],
]);
