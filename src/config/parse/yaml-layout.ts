import type { Unusable } from "../problem.js";
import { ODD_BLANK, oddCharacterNote } from "./odd-characters.js";
import { parseYamlTree, type YamlNode } from "./yaml-tree.js";

/** The start of a bare key that has swallowed what was meant as indentation, or as the space after a dash or a colon. */
const SWALLOWED = new RegExp(`^(?:-|[\\w.-]+:)?(${ODD_BLANK.source})`);

/** A hook of one key, which then reads as a command. */
const SWALLOWED_HOOK = new RegExp(`^(?:command|guard|url):(${ODD_BLANK.source})`);

/**
 * YAML takes a no-break space as a letter, so a text that is laid out with them may parse, but to another structure than
 * its reader sees. It is refused as a whole, which keeps the last accepted version in force.
 */
export function layoutProblem(text: string): Unusable | undefined {
  const root = ODD_BLANK.test(text) ? parseYamlTree(text) : undefined;
  for (const { value, end, isKey } of root ? textsIn(root) : []) {
    const key = String(value);
    const character = (isKey ? SWALLOWED : SWALLOWED_HOOK).exec(key)?.[1];
    const start = character === undefined ? -1 : text.lastIndexOf(key, end);
    if (character === undefined || start < 0 || /["']/.test(text.charAt(start - 1))) continue;
    const line = text.slice(0, start).split("\n").length;
    return { problem: { severity: "error", line, message: `does not parse. ${oddCharacterNote(character, line)}` } };
  }
  return undefined;
}

function textsIn(node: YamlNode): (YamlNode & { isKey?: true })[] {
  const { kind, value, children } = node;
  if (typeof value === "string") return [node];
  const isKey = (child: YamlNode) =>
    kind === "mapping" && typeof child.value === "string" && Object.hasOwn(value as object, child.value);
  return children.flatMap((child) => (isKey(child) ? { ...child, isKey: true } : textsIn(child)));
}
