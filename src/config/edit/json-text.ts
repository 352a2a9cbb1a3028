import { evaluate, parse, type AnyNode, type DocumentNode, type Token, type ValueNode } from "@humanwhocodes/momoa";
import { HookrunError } from "../../protocol/errors.js";
import { keyOf } from "../parse/json5.js";
import { lineStart, splice } from "./splice.js";

export type JsonPath = readonly (string | number)[];

/** `jsonc` allows comments. `json5` also allows bare keys, single quotes and trailing commas. */
export type JsonDialect = "json" | "jsonc" | "json5";

/** Edits JSON text and touches no other byte, so that removing what was appended gives the text back. */
export class JsonText {
  private document: DocumentNode;
  private readonly eol: string;
  /** Undefined in a file that is written on one line. */
  private readonly indent: string | undefined;

  /** Throws a HookrunError that gives the line and column, unless the text holds one JSON object. */
  constructor(
    readonly file: string,
    public text: string,
    private readonly dialect: JsonDialect,
  ) {
    this.document = this.parse();
    this.eol = /\r?\n/.exec(text)?.[0] ?? "\n";
    const isCompact = !text.trim().includes("\n") && childrenOf(this.document.body).length > 0;
    this.indent = isCompact ? undefined : (/^[ \t]+(?=["'\w$])/m.exec(text)?.[0] ?? "  ");
  }

  get(path: JsonPath): unknown {
    const node = this.find(path)?.value;
    return node && evaluate(node);
  }

  /** What stands between the brackets of an empty object or list: space, or comments. Undefined for any other value. */
  innerTextIfEmpty(path: JsonPath): string | undefined {
    const node = this.find(path)?.value;
    const isEmpty = (node?.type === "Object" || node?.type === "Array") && childrenOf(node).length === 0;
    return isEmpty ? this.text.slice(startOf(node) + 1, endOf(node) - 1) : undefined;
  }

  setInnerText(path: JsonPath, inner: string): void {
    const node = this.at(path).value;
    this.edit(startOf(node) + 1, endOf(node) - 1, inner);
  }

  /** Adds an element to a list, or with `key` a member to an object. */
  append(path: JsonPath, value: unknown, key?: string): void {
    const parent = this.at(path).value;
    const last = childrenOf(parent).at(-1);
    const outer = this.indentAt(startOf(parent));
    const margin = last && this.startsLine(startOf(last)) ? this.indentAt(startOf(last)) : outer + (this.indent ?? "");
    const label = key === undefined ? "" : `${JSON.stringify(key)}:${this.indent === undefined ? "" : " "}`;
    const member = (this.indent === undefined ? "" : this.eol + margin) + label + this.format(value, margin);
    if (!last) {
      const isBare = this.indent !== undefined && /^[ \t]*$/.test(this.innerTextIfEmpty(path) ?? "");
      return this.edit(startOf(parent) + 1, startOf(parent) + 1, member + (isBare ? this.eol + outer : ""));
    }
    // A comment after the last member stays with it, and a list that has a trailing comma keeps one.
    const trailing = this.tokensBetween(endOf(last), endOf(parent) - 1);
    const at = endOf(trailing.at(-1) ?? last);
    if (trailing.some(isComma)) return this.edit(at, at, `${member},`);
    this.edit(endOf(last), at, `,${this.text.slice(endOf(last), at)}${member}`);
  }

  replace(path: JsonPath, value: unknown): void {
    const node = this.at(path).value;
    this.edit(startOf(node), endOf(node), this.format(value, this.indentAt(startOf(node))));
  }

  /** Makes a value the one element of a list, with its text as it is. */
  wrapInList(path: JsonPath): void {
    const node = this.at(path).value;
    const [written, outer] = [this.text.slice(startOf(node), endOf(node)), this.indentAt(startOf(node))];
    const { eol, indent } = this;
    const inner = indent && `${eol}${outer}${indent}${written.replace(/\n(?=[^\r\n])/g, `\n${indent}`)}${eol}${outer}`;
    this.edit(startOf(node), endOf(node), `[${inner ?? written}]`);
  }

  /** Takes out a member with its comma and the space before it. Comments stay. */
  remove(path: JsonPath): void {
    const node = this.at(path).child;
    const parent = this.at(path.slice(0, -1)).value;
    const siblings: readonly AnyNode[] = childrenOf(parent);
    const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(node) + step]);
    const from = previous ? endOf(previous) : startOf(parent) + 1;
    const before = this.tokensBetween(from, startOf(node));
    const lastBefore = before.at(-1);
    const after = this.tokensBetween(endOf(node), next ? startOf(next) : endOf(parent) - 1);
    const comma = (previous ? before : after).find(isComma);
    // What follows on the same line must not end up inside a `//` comment.
    const endsComment = lastBefore?.type === "LineComment" && !/^[ \t]*[\r\n]/.test(this.text.slice(endOf(node)));
    const cuts = [[lastBefore ? endOf(lastBefore) : from, endOf(node), endsComment ? this.eol : ""] as const];
    if (comma) cuts.push([startOf(comma), endOf(comma), ""]);
    const lastFirst = cuts.sort(([a], [b]) => b - a);
    this.edit(
      0,
      Infinity,
      lastFirst.reduce((text, [start, end, filler]) => splice(text, start, end, filler), this.text),
    );
  }

  private edit(start: number, end: number, inserted: string): void {
    this.text = splice(this.text, start, end, inserted);
    this.document = this.parse();
  }

  private parse(): DocumentNode {
    const refusal = ({ line = 1, column = 1 }, found: string) =>
      new HookrunError(
        "config",
        `${this.file}:${line}:${column}  ${found}. The file is left as it is; correct it and try again.`,
      );
    const text = this.text.replace(/^\uFEFF/, " ");
    let document: DocumentNode;
    try {
      document = parse(text, { mode: this.dialect, tokens: true });
    } catch (error) {
      const position = error as { line?: number; column?: number; offset?: number };
      throw refusal(position, describeError(text, position.offset ?? 0, this.dialect));
    }
    if (document.body.type !== "Object") throw refusal({}, "does not hold a JSON object");
    return document;
  }

  /** `child` is the member or element that holds the value. Of two members with one key, agents read the last. */
  private find(path: JsonPath): { child: AnyNode; value: ValueNode } | undefined {
    let found: { child: AnyNode; value: ValueNode } = { child: this.document.body, value: this.document.body };
    for (const step of path) {
      const { value } = found;
      const child =
        typeof step === "number"
          ? value.type === "Array" && value.elements[step]
          : value.type === "Object" && value.members.findLast((member) => keyOf(member) === step);
      if (!child) return undefined;
      found = { child, value: child.value };
    }
    return found;
  }

  private at(path: JsonPath): { child: AnyNode; value: ValueNode } {
    const found = this.find(path);
    if (!found) throw new Error(`${this.file} has no ${path.join(".")}`);
    return found;
  }

  /** The commas and comments between two members. */
  private tokensBetween(start: number, end: number): Token[] {
    return (this.document.tokens ?? []).filter((token) => startOf(token) >= start && endOf(token) <= end);
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(lineStart(this.text, offset), offset))?.[0] ?? "";
  }

  private startsLine(offset: number): boolean {
    return this.text.slice(lineStart(this.text, offset), offset).trim() === "";
  }

  private format(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll("\n", this.eol + margin);
  }
}

const startOf = ({ loc }: AnyNode | Token): number => loc.start.offset;
const endOf = ({ loc }: AnyNode | Token): number => loc.end.offset;
const isComma = ({ type }: Token): boolean => type === "Comma";
const childrenOf = (node: ValueNode): AnyNode[] =>
  node.type === "Object" ? node.members : node.type === "Array" ? node.elements : [];

function describeError(text: string, offset: number, dialect: JsonDialect): string {
  if (dialect === "json" && /^\/[/*]/.test(text.slice(offset)))
    return "has a comment, over which the agent ignores every hook in the file";
  if (offset >= text.trimEnd().length) return "is not valid JSON (it ends too early)";
  const lacksComma = errorOffsetIn(splice(text, offset, offset, ","), dialect) > offset + 1;
  return `is not valid JSON (${lacksComma ? "comma expected" : `unexpected ${JSON.stringify(text[offset])}`})`;
}

function errorOffsetIn(text: string, mode: JsonDialect): number {
  try {
    parse(text, { mode });
    return Infinity;
  } catch (error) {
    return (error as { offset?: number }).offset ?? 0;
  }
}
