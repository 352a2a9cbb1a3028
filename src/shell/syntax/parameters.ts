import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { choose, elementsOf, folderOf, type Context } from "../context.js";
import { patternOf, patternSource } from "../glob.js";
import { recordUnclear } from "../record.js";
import { isKnown, unknown } from "../word.js";

/** Trimming tries each length in turn, so a longer value is left unknown. */
const MAX_TRIMMED_CHARS = 1000;

/** The first element of an array whose keys are not followed. Any of the others may be the one that is asked for. */
export const KEYED = unknown("${array[key]}");

type TextOf = (word: Word) => string;

/** The elements that a name stands for, or undefined if they are not known. */
export function lookUp(name: string, context: Context): readonly string[] | undefined {
  if (name === "*") return elementsOf("@", context);
  if (name === "#") return countOf(elementsOf("@", context));
  if (/^[1-9]\d*$/.test(name)) return elementAt(elementsOf("@", context), Number(name) - 1);
  return elementsOf(name, context) ?? (name === "PWD" ? [folderOf(context)] : undefined);
}

/** Whether a parameter gives each of its elements as a word of its own, even between quotes. */
export const isList = ({ parameter, index, prefix }: ParameterExpansionPart): boolean =>
  prefix !== "#" && (parameter === "@" || index?.text === "@");

/** The elements of `${…}`, or undefined if they are not known. Every word inside it is expanded, for its commands. */
export function expandParameter(
  part: ParameterExpansionPart,
  context: Context,
  textOf: TextOf,
): readonly string[] | undefined {
  const { operation } = part;
  const elements = selected(part, context, textOf);
  if (operation?.type === "Default") return withDefault(part, operation, elements, textOf(operation.operand), context);
  if (operation?.type === "Transform" && operation.operand.text === "P") recordUnclear(part.text, context);
  if (!operation) return part.prefix === "#" ? lengthOf(part, elements) : elements;
  const operands = wordsIn(operation).map((word) => (word ? textOf(word) : undefined));
  if (!elements?.every(isKnown) || !operands.every((operand) => isKnown(operand ?? ""))) return undefined;
  const [first = "", second] = operands;
  if (operation.type === "Slice") return sliced(part, elements, Number(first), second);
  const changed = elements.map((value) => change(value, operation, first, second ?? ""));
  return changed.every((value) => value !== undefined) ? changed : undefined;
}

function selected({ parameter, index, prefix }: ParameterExpansionPart, context: Context, textOf: TextOf) {
  const position = index ? textOf(index) : /^[@*]$/.test(parameter) ? "@" : "0";
  const all = lookUp(parameter, context);
  if (/^[@*]$/.test(position)) return prefix === "!" ? undefined : all;
  const anyOne = () =>
    choose(index, [undefined, ...(all ?? []).filter((each) => each !== KEYED).map((each) => [each])], context);
  const one = /^-?\d+$/.test(position) && all?.[0] !== KEYED ? elementAt(all, Number(position)) : anyOne();
  return prefix === "!" ? (one?.[0] !== undefined ? lookUp(one[0], context) : undefined) : one;
}

/** An unknown element may stand for several, so the position of any after it is not known. */
function elementAt(elements: readonly string[] | undefined, position: number): string[] | undefined {
  const element = elements?.at(position);
  return element !== undefined ? [element] : elements?.every(isKnown) ? [] : undefined;
}

const countOf = (elements: readonly string[] | undefined): string[] | undefined =>
  elements?.every(isKnown) ? [String(elements.length)] : undefined;

function lengthOf({ parameter, index }: ParameterExpansionPart, elements: readonly string[] | undefined) {
  return /^[@*]$/.test(index?.text ?? parameter) ? countOf(elements) : countOf(elements && [...elements.join("")]);
}

function withDefault(
  part: ParameterExpansionPart,
  { operator }: ParameterOperation,
  elements: readonly string[] | undefined,
  operand: string,
  context: Context,
): readonly string[] | undefined {
  if (operator.endsWith("?")) return elements;
  const knownToBeSet = elements && (operator.startsWith(":") ? elements.join("") !== "" : elements.length > 0);
  // A script is read for what it does beyond doubt, so there a variable from outside gives no default.
  const isSet = knownToBeSet ?? (context.script ? undefined : choose(part, [true, false], context));
  if (operator.endsWith("+")) return isSet === undefined ? undefined : isSet ? [operand] : [];
  const value = isSet === false ? [operand] : elements;
  if (operator.endsWith("=")) context.scope.set(part.parameter, value ?? [unknown(part.text)]);
  return value;
}

function wordsIn(operation: ParameterOperation): (Word | undefined)[] {
  if (operation.type === "Replace") return [operation.pattern, operation.replacement];
  if (operation.type === "Slice") return [operation.offset, operation.length];
  return "operand" in operation ? [operation.operand] : [];
}

function sliced(part: ParameterExpansionPart, elements: readonly string[], offset: number, length?: string) {
  const count = length === undefined ? Infinity : Number(length);
  if (Number.isNaN(offset + count)) return undefined;
  const cut = (items: readonly string[]) => items.slice(offset).slice(0, count);
  if (/^[@*]$/.test(part.parameter)) return cut([unknown("$0"), ...elements]);
  return /^[@*]$/.test(part.index?.text ?? "") ? cut(elements) : [cut([...elements.join("")]).join("")];
}

function change(value: string, { type, operator }: ParameterOperation, pattern: string, replacement: string) {
  if (value.length > MAX_TRIMMED_CHARS) return undefined;
  if (type === "Remove") return trimmed(value, operator, patternOf(pattern));
  if (type === "Replace") {
    if (/\*.*\*/s.test(pattern)) return undefined;
    if (pattern === "" && !/[#%]/.test(operator)) return value;
    const source = `${operator === "/#" ? "^" : ""}${patternSource(pattern)}${operator === "/%" ? "$" : ""}`;
    return value.replace(new RegExp(source, operator === "//" ? "gs" : "s"), () => replacement);
  }
  if (type !== "CaseModification" || pattern !== "") return undefined;
  const end = operator.length === 2 ? value.length : 1;
  const start = value.slice(0, end);
  return (operator.startsWith("^") ? start.toUpperCase() : start.toLowerCase()) + value.slice(end);
}

function trimmed(value: string, operator: string, pattern: RegExp): string {
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  if (operator.startsWith("#")) return value.slice(lengths.find((length) => pattern.test(value.slice(0, length))));
  return value.slice(
    0,
    value.length - (lengths.find((length) => pattern.test(value.slice(value.length - length))) ?? 0),
  );
}
