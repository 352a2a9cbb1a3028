import { evaluate, parse, type AnyNode, type MemberNode, type ValueNode } from "@humanwhocodes/momoa";
import { messageOf } from "../../base/errors.js";
import type { Path, Position, Unusable } from "../problem.js";
import type { ParsedText } from "./document.js";
import { Spelled } from "./spelled.js";
import { syntaxError } from "./syntax-error.js";

const ONLY_COMMENTS = /^(?:\s|\/\/[^\n]*(?![^\n])|\/\*(?:[^*]|\*(?!\/))*\*\/)*$/;

export function parseJson5(text: string): ParsedText | Unusable {
  if (ONLY_COMMENTS.test(text)) return { tree: undefined, formerData: undefined, locator: () => () => undefined };
  try {
    const { body } = parse(text, { mode: "json5" });
    // Of two equal keys the parser would keep the last, and a guard under the first would vanish.
    const duplicate = duplicateKey(body);
    if (duplicate)
      return syntaxError(text, `the key "${keyOf(duplicate)}" appears twice`, startOf(duplicate), "Merge the two.");
    return {
      tree: treeOf(body, text),
      formerData: evaluate(body),
      locator: () => (path) => ({ line: nodeAt(body, path).loc.start.line }),
    };
  } catch (error) {
    const { line, column } = error as Partial<Position>;
    const position = line === undefined ? undefined : { line, column };
    return syntaxError(
      text,
      messageOf(error).replace(/ \(\d+:\d+\)$/, ""),
      position,
      "Look for a missing comma, quote or bracket just before this.",
    );
  }
}

function treeOf(node: ValueNode, text: string): unknown {
  if (node.type === "Array") return node.elements.map(({ value }) => treeOf(value, text));
  if (node.type === "Object")
    return Object.fromEntries(node.members.map((member) => [keyOf(member), treeOf(member.value, text)]));
  const value = evaluate(node);
  return typeof value === "number" ? new Spelled(value, text.slice(node.loc.start.offset, node.loc.end.offset)) : value;
}

export const keyOf = ({ name }: MemberNode): string => (name.type === "String" ? name.value : name.name);
const startOf = ({ loc }: AnyNode): Position => ({ line: loc.start.line, column: loc.start.column });

function duplicateKey(node: ValueNode): MemberNode | undefined {
  if (node.type === "Array") return node.elements.map(({ value }) => duplicateKey(value)).find(Boolean);
  if (node.type !== "Object") return undefined;
  const seen = new Set<string>();
  const duplicate = node.members.find((member) => seen.size === seen.add(keyOf(member)).size);
  return duplicate ?? node.members.map(({ value }) => duplicateKey(value)).find(Boolean);
}

function nodeAt(node: ValueNode, [key, ...rest]: Path): AnyNode {
  const member = node.type === "Object" ? node.members.find((candidate) => keyOf(candidate) === key) : undefined;
  const child = node.type === "Array" && typeof key === "number" ? node.elements[key] : member;
  return !child ? node : rest.length === 0 ? child : nodeAt(child.value, rest);
}
