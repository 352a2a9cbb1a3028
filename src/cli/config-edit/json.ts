import { parse, type ArrayNode, type ObjectNode, type ValueNode } from "@humanwhocodes/momoa";
import { lineStart, nested, splice } from "./splice.js";

/** Appends to the list at a path of a JSON or JSON5 text. What is missing is made, and a lone value becomes a list. */
export function appendToJson(text: string, path: readonly string[], items: readonly unknown[]): string {
  if (text.replace(/\/\/.*/g, "").trim() === "") return appendToJson(`${text}\n{}\n`.trimStart(), path, items);
  const { body, tokens = [] } = parse(text, { mode: "json5", tokens: true });
  const unit = /^[ \t]+(?=["'\w$])/m.exec(text)?.[0] ?? "  ";
  const indentAt = (offset: number) => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? "";
  const print = (value: unknown, indent: string) => JSON.stringify(value, null, unit).replaceAll("\n", `\n${indent}`);

  /** The comma goes right after the last item, and the new ones after any comment that follows it. */
  const insert = (node: ObjectNode | ArrayNode, values: readonly unknown[], label = ""): string => {
    const close = node.loc.end.offset - 1;
    const last = tokens.findLast(({ type, loc }) => loc.end.offset <= close && !type.endsWith("Comment"));
    const outer = indentAt(node.loc.start.offset);
    const lines = values.map((value) => `\n${outer}${unit}${label}${print(value, outer + unit)}`).join(",");
    const ending = `${last?.type === "Comma" ? "," : ""}\n${outer}`;
    const edited = splice(text, text.slice(0, close).trimEnd().length, close, lines + ending);
    if (!last || ["Comma", "LBrace", "LBracket"].includes(last.type)) return edited;
    return splice(edited, last.loc.end.offset, last.loc.end.offset, ",");
  };

  const descend = (node: ValueNode, keys: readonly string[]): string => {
    const [key, ...rest] = keys;
    const [start, end] = [node.loc.start.offset, node.loc.end.offset];
    if (key !== undefined && node.type === "Object") {
      const member = node.members.find(({ name }) => (name.type === "String" ? name.value : name.name) === key);
      return member ? descend(member.value, rest) : insert(node, [nested(rest, items)], `${JSON.stringify(key)}: `);
    }
    if (key !== undefined || node.type === "Null")
      return splice(text, start, end, print(nested(keys, items), indentAt(start)));
    if (node.type === "Array") return insert(node, items);
    const lone = text.slice(start, end).replaceAll("\n", `\n${unit}`);
    return appendToJson(splice(text, start, end, `[\n${indentAt(start)}${unit}${lone}]`), path, items);
  };
  return descend(body, path);
}
