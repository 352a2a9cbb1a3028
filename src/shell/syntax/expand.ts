import { forEachChild, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { deeper, elementsOf, folderOf, type Context } from "../context.js";
import { recordUnclear } from "../record.js";
import { isKnown, unknown, UNKNOWN_OUTPUT } from "../word.js";
import { expandBraces } from "./braces.js";
import { DEFAULT_SEPARATORS, Fields } from "./fields.js";
import { expandParameter, isList, lookUp } from "./parameters.js";

/** The words that a written word becomes. Globs stay as they are. */
export function expandWord(word: Word, context: Context): string[] {
  const parts = partsOf(word);
  const alternatives = parts.some(({ type }) => type === "BraceExpansion") ? expandBraces(parts, word.text) : [parts];
  context.budget.spend(alternatives.length / 20);
  return alternatives.flatMap((each) => expandParts(each, new Fields(separatorsOf(context)), context));
}

/** A word where the shell does not split, as in an assignment. */
export const expandText = (word: Word, context: Context): string => textOfParts(partsOf(word), context);

export const textOfParts = (parts: readonly WordPart[], context: Context): string =>
  expandParts(parts, new Fields(""), context).join(" ");

export function separatorsOf(context: Context): string {
  const separators = elementsOf("IFS", context)?.[0] ?? DEFAULT_SEPARATORS;
  if (!isKnown(separators)) recordUnclear(`IFS=${separators}`, context);
  return isKnown(separators) ? separators : DEFAULT_SEPARATORS;
}

/** Follows the substitutions and assignments of an arithmetic expression, whose value is not worked out. */
export function visitArithmetic(node: SyntaxNode | undefined, context: Context): void {
  const pending = node ? [node] : [];
  for (const each of pending) {
    if (each.type === "ArithmeticCommandExpansion") outputOf(each, context);
    else if (each.type === "ArithmeticWord") noteHiddenCode(textOfParts(each.parts ?? [], context), context);
    else forEachChild(each, (child) => void pending.push(child));
    const assigned =
      each.type === "ArithmeticBinary" && /^([-+*/%&|^]|<<|>>)?=$/.test(each.operator)
        ? each.left
        : each.type === "ArithmeticUnary" && /^(\+\+|--)$/.test(each.operator)
          ? each.operand
          : undefined;
    const name = assigned?.type === "ArithmeticWord" ? /^\w+/.exec(assigned.value)?.[0] : undefined;
    if (name) context.scope.set(name, [unknown(`$${name}`)]);
  }
}

/** Bash runs a substitution in an array's index whenever it takes the text as a number or a name, even quoted text. */
export function noteHiddenCode(text: string, context: Context): void {
  if (/\w\[[^\]\n]{0,200}(\$\(|`)/.test(text)) recordUnclear(text, context);
}

const partsOf = (word: Word): readonly WordPart[] =>
  word.parts ?? [{ type: "Literal", text: word.text, value: word.value, pos: word.pos, end: word.end }];

function expandParts(parts: readonly WordPart[], fields: Fields, context: Context): string[] {
  parts.forEach((part, index) => {
    if (index === 0 && part.type === "Literal") fields.add(withTilde(part, parts.length === 1, context));
    else addPart(part, false, fields, context);
  });
  return fields.words();
}

/** Bash also fills in a tilde after the `=` of an argument such as `of=~/a`. */
function withTilde({ text, value }: { text: string; value: string }, isWhole: boolean, context: Context): string {
  const [found, before = "", user, slash] = /^(\w+=)?~([\w.+-]*)(\/|$)/.exec(text) ?? [];
  if (found === undefined || (!slash && !isWhole)) return value;
  const home = elementsOf("HOME", context)?.[0] ?? unknown("~");
  const own = user === "" || user === elementsOf("USER", context)?.[0];
  const other = user === "+" ? folderOf(context) : user === "root" ? "/root" : unknown(`~${user}`);
  return before + (own ? home : other) + slash + value.slice(found.length);
}

function addPart(part: WordPart, isQuoted: boolean, fields: Fields, context: Context): void {
  const add = (elements: readonly string[], asList = false) => {
    const joiner = isQuoted && elements.length > 1 ? separatorsOf(context).slice(0, 1) : " ";
    (asList ? elements : [elements.join(joiner)]).forEach((element, index) => {
      if (index > 0) fields.endWord();
      if (isQuoted) fields.add(context.budget.spendOn(element));
      else fields.addSplit(context.budget.spendOn(element));
    });
  };
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return fields.add(part.value);
    case "AnsiCQuoted":
      return fields.add(part.value.split("\0", 1)[0] ?? "");
    case "DoubleQuoted":
    case "LocaleString":
      if (part.parts.length === 0) fields.add("");
      return part.parts.forEach((inner) => addPart(inner, true, fields, context));
    case "SimpleExpansion": {
      const name = part.text.slice(1);
      const elements = lookUp(name, context) ?? [unknown(part.text)];
      return add(/^[@*]$/.test(name) ? elements : elements.slice(0, 1), name === "@");
    }
    case "ParameterExpansion": {
      const elements = expandParameter(part, context, (word) => expandText(word, deeper(context)));
      return add(elements ?? [unknown(part.text)], isList(part));
    }
    case "CommandExpansion": {
      const output = outputOf(part, context);
      return add([output.includes(UNKNOWN_OUTPUT) ? unknown(part.text) : withoutFinalNewlines(output)]);
    }
    case "ArithmeticExpansion":
      visitArithmetic(part.expression, deeper(context));
      return fields.add(unknown(part.text));
    case "ProcessSubstitution": {
      const output = outputOf(part, part.operator === ">" ? { ...context, input: UNKNOWN_OUTPUT } : context);
      const path = `/dev/fd/${63 + context.shared.files.size}`;
      context.shared.files.set(path, output);
      return fields.add(path);
    }
    default: {
      // A glob or unexpanded braces, which keep their text around whatever is expanded inside them.
      if (!part.parts) return fields.add(part.text);
      const opening = part.type === "ExtendedGlob" ? `${part.operator}(` : part.text.slice(0, 1);
      return fields.add(opening + textOfParts(part.parts, deeper(context)) + part.text.slice(-1));
    }
  }
}

/** Reads a substitution once, however many combinations of values its command is read with. */
function outputOf(node: SyntaxNode & { text: string; script: ParsedScript | undefined }, context: Context): string {
  const { shared, choices } = context;
  let output = choices?.printed.get(node);
  if (output !== undefined) return output;
  if (!node.script) recordUnclear(node.text, context);
  const subshell = deeper(context, { scope: context.scope.child(), choices: undefined, isCaptured: true });
  output = node.script ? shared.visit(node.script, subshell).output : UNKNOWN_OUTPUT;
  choices?.printed.set(node, output);
  return output;
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
