import type { Assignment } from "unbash";
import { elementsOf, type Context } from "../context.js";
import { recordExport } from "../record.js";
import { unknown } from "../word.js";
import { KEYED } from "./parameters.js";
import { expandText, expandWord, noteHiddenCode } from "./expand.js";

/** The elements that an assignment leaves in its variable. */
export function assignedValue({ name, value, append, index }: Assignment, context: Context): string[] {
  const before = () => elementsOf(name, context) ?? [unknown(`$${name}`)];
  if (value.type === "ArrayValue") {
    const elements = value.elements.flatMap((element) => expandWord(element, context));
    const hasKeys = value.elements.some(({ text }) => /^\[.*\]\+?=/s.test(text));
    return hasKeys
      ? [KEYED, ...elements.map((element) => element.replace(/^\[.*?\]\+?=/s, ""))]
      : [...(append ? before() : []), ...elements];
  }
  const text = expandText(value, context);
  if (!index && !append) return [text];
  const elements = [...before()];
  context.budget.spend(elements.length / 20);
  const position = index ? Number(expandText(index, context)) : 0;
  if (!Number.isInteger(position) || position < 0 || position > elements.length || elements[0] === KEYED)
    return [KEYED, ...elements.filter((element) => element !== KEYED), text];
  elements[position] = (append ? (elements[position] ?? "") : "") + text;
  return elements;
}

export function setVariable(name: string, elements: readonly string[], context: Context): void {
  for (const element of elements) noteHiddenCode(element, context);
  context.scope.set(name, elements);
  if (context.scope.isExported(name)) recordExport(name, elements[0] ?? "", context);
}
