import { Document, isMap, isScalar, isSeq, parseDocument, YAMLMap, YAMLSeq, type Pair, type ParsedNode } from "yaml";
import { lineStart, nested, splice } from "./splice.js";

type Entry = Pair<ParsedNode, ParsedNode | null>;

const LAYOUT = { lineWidth: 0, verifyAliasOrder: false };

/**
 * Appends to the list at a path of a YAML text. Where the path ends in a block, lines are only inserted. Otherwise
 * the one entry that must change its form is printed anew, with its comments.
 */
export function appendToYaml(text: string, path: readonly string[], items: readonly unknown[]): string {
  const document = parseDocument(text);
  let node: ParsedNode | null = document.contents;
  let entry: Entry | undefined;
  let rest = path;
  while (isMap(node) && !node.flow && rest.length > 0) {
    entry = node.items.find(({ key }) => isScalar(key) && String(key.value) === rest[0]);
    if (!entry) return insertAfter(text, node, nested(rest, items));
    [node, rest] = [entry.value, rest.slice(1)];
  }
  if (isSeq(node) && !node.flow) return insertAfter(text, node, items);
  if (!entry && isEmpty(node)) return `${text.trimEnd()}\n${print(nested(path, items))}`.trimStart();
  if (!entry) return Object.assign(document, { contents: grown(node, path, items) }).toString(LAYOUT);

  const [start, keyEnd] = entry.key.range;
  const indent = " ".repeat(start - lineStart(text, start));
  if (isScalar(node) && node.source === "" && isEmpty(node))
    return insertLines(text, keyEnd, print(nested(rest, items)), `${indent}  `);
  const end = text.slice(0, node?.range[2]).trimEnd().length;
  const key = Object.assign(entry.key, { commentBefore: undefined, spaceBefore: false });
  const map = new YAMLMap();
  map.add({ key, value: grown(node, rest, items) });
  return splice(text, start, end, indented(print(map), indent).trimStart());
}

const isEmpty = (node: unknown): boolean => node == null || (isScalar(node) && node.value === null);
const print = (value: unknown): string => new Document(value, { aliasDuplicateObjects: false }).toString(LAYOUT);
const indented = (lines: string, indent: string): string => lines.trimEnd().replace(/^(?=.)/gm, indent);

function insertAfter(text: string, block: ParsedNode, value: unknown): string {
  const [start, end] = block.range;
  const indent = " ".repeat(start - lineStart(text, start));
  return insertLines(text, text.slice(0, end).trimEnd().length, print(value), indent);
}

/** Inserts below the line that holds an offset. */
function insertLines(text: string, offset: number, lines: string, indent: string): string {
  const lineEnd = `${text}\n`.indexOf("\n", offset);
  return splice(text, lineEnd, lineEnd, `\n${indented(lines, indent)}${lineEnd === text.length ? "\n" : ""}`);
}

function grown(node: unknown, path: readonly string[], items: readonly unknown[]): unknown {
  const [key, ...rest] = path;
  const create = (value: unknown) => new Document().createNode(value);
  if (isEmpty(node))
    return Object.assign(create(nested(path, items)), { commentBefore: isScalar(node) ? node.comment : undefined });
  if (key !== undefined && isMap(node)) {
    node.flow &&= node.items.length > 0;
    node.set(key, grown(node.get(key, true), rest, items));
    return node;
  }
  const list = isSeq(node) ? node : Object.assign(new YAMLSeq(), { items: [node] });
  list.items.push(...items.map(create));
  return Object.assign(list, { flow: false });
}
