// Its main entry is UMD, which cannot be bundled.
import {
  createScanner,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from "jsonc-parser/lib/esm/main.js";
import { HookrunError } from "../../protocol/errors.js";

export type JsonPath = readonly (string | number)[];

/**
 * Edits to JSON text that touch no other byte, so that removing what was appended gives the text back.
 * jsonc-parser's own edits reformat the neighbouring lines.
 */
export class JsonText {
  private root!: Node;
  private readonly eol: string;
  /** Undefined in a file that is written on one line. */
  private readonly indent: string | undefined;

  constructor(
    readonly file: string,
    public text: string,
    private readonly comments = false,
  ) {
    this.splice(0, 0, "");
    this.eol = /\r?\n/.exec(text)?.[0] ?? "\n";
    const isCompact = !text.trim().includes("\n") && this.root.children?.length;
    this.indent = isCompact ? undefined : (/^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ");
  }

  get(path: JsonPath): unknown {
    const node = this.find(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** What stands between the brackets of a container that has no members: space, or comments. */
  emptiness(path: JsonPath): string | undefined {
    const node = this.find(path);
    return node?.children?.length === 0 ? this.text.slice(node.offset + 1, endOf(node) - 1) : undefined;
  }

  setEmptiness(path: JsonPath, inner: string): void {
    const node = this.at(path);
    this.splice(node.offset + 1, endOf(node) - 1, inner);
  }

  /** Adds an element to a list, or with `key` a member to an object. */
  append(path: JsonPath, value: unknown, key?: string): void {
    const parent = this.at(path);
    const last = parent.children?.at(-1);
    const outer = this.indentAt(parent.offset);
    const margin = last && this.startsLine(last.offset) ? this.indentAt(last.offset) : outer + (this.indent ?? "");
    const label = key === undefined ? "" : `${JSON.stringify(key)}:${this.indent === undefined ? "" : " "}`;
    const member = (this.indent === undefined ? "" : this.eol + margin) + label + this.format(value, margin);
    if (last) {
      // A comment after the last member stays with it.
      const at = this.tokensBetween(endOf(last), endOf(parent) - 1).at(-1)?.end ?? endOf(last);
      return this.splice(endOf(last), at, `,${this.text.slice(endOf(last), at)}${member}`);
    }
    const closing = this.indent !== undefined && /^[ \t]*$/.test(this.emptiness(path) ?? "") ? this.eol + outer : "";
    this.splice(parent.offset + 1, parent.offset + 1, member + closing);
  }

  replace(path: JsonPath, value: unknown): void {
    const node = this.at(path);
    this.splice(node.offset, endOf(node), this.format(value, this.indentAt(node.offset)));
  }

  /** Takes out a member with its comma and the space before it. Comments stay. */
  remove(path: JsonPath): void {
    const value = this.at(path);
    const node = value.parent?.type === "property" ? value.parent : value;
    const parent = this.at(path.slice(0, -1));
    const siblings = parent.children ?? [];
    const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(node) + step]);
    const from = previous ? endOf(previous) : parent.offset + 1;
    const before = this.tokensBetween(from, node.offset);
    const start = before.at(-1)?.end ?? from;
    const comma = (previous ? before : next ? this.tokensBetween(endOf(node), next.offset) : []).find(
      ({ text }) => text === ",",
    );
    // What follows on the same line must not end up inside a `//` comment.
    const endsComment = before.at(-1)?.text.startsWith("//") && !/^[ \t]*[\r\n]/.test(this.text.slice(endOf(node)));
    const cuts = [[start, endOf(node), endsComment ? this.eol : ""] as const];
    if (comma) cuts.push([comma.end - 1, comma.end, ""]);
    let { text } = this;
    for (const [first, end, filler] of cuts.sort(([a], [b]) => b - a))
      text = text.slice(0, first) + filler + text.slice(end);
    this.splice(0, Infinity, text);
  }

  private splice(start: number, end: number, inserted: string): void {
    this.text = this.text.slice(0, start) + inserted + this.text.slice(end);
    const errors: ParseError[] = [];
    const root = parseTree(this.text.replace(/^\uFEFF/, " "), errors, { disallowComments: !this.comments });
    const [error] = errors;
    if (root?.type === "object" && !error) return void (this.root = root);
    const lines = this.text.slice(0, error?.offset ?? 0).split("\n");
    const code = error && printParseErrorCode(error.error);
    const found =
      code === "InvalidCommentToken"
        ? "has a comment, over which the agent ignores every hook in the file"
        : code
          ? `is not valid JSON (${code.replace(/\B[A-Z]/g, " $&").toLowerCase()})`
          : "does not hold a JSON object";
    const place = `${this.file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    throw new HookrunError("config", `${place}  ${found}. The file is left as it is; correct it and try again.`);
  }

  /** Of two members with one key, agents read the last. */
  private find(path: JsonPath): Node | undefined {
    let node: Node | undefined = this.root;
    for (const step of path) {
      const members: Node[] = node?.children ?? [];
      if (typeof step === "number") node = node?.type === "array" ? members[step] : undefined;
      else
        node = members.findLast(({ type, children }) => type === "property" && children?.[0]?.value === step)
          ?.children?.[1];
    }
    return node;
  }

  private at(path: JsonPath): Node {
    const node = this.find(path);
    if (!node) throw new Error(`${this.file} has no ${path.join(".")}`);
    return node;
  }

  /** The commas and comments between two members. */
  private tokensBetween(start: number, end: number): { text: string; end: number }[] {
    const gap = this.text.slice(start, end);
    const scanner = createScanner(gap);
    const tokens = [];
    while (scanner.getPosition() < gap.length) {
      scanner.scan();
      const text = gap.slice(scanner.getTokenOffset(), scanner.getPosition());
      if (text.trim()) tokens.push({ text, end: start + scanner.getPosition() });
    }
    return tokens;
  }

  private lineUpTo(offset: number): string {
    return this.text.slice(this.text.lastIndexOf("\n", offset) + 1, offset);
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.lineUpTo(offset))?.[0] ?? "";
  }

  private startsLine(offset: number): boolean {
    return this.lineUpTo(offset).trim() === "";
  }

  private format(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll("\n", this.eol + margin);
  }
}

const endOf = (node: Node): number => node.offset + node.length;
