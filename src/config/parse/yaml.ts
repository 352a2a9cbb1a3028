import * as yaml from "js-yaml";
import { messageOf } from "../../base/errors.js";
import { isObject } from "../../base/json.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Unusable } from "../problem.js";
import type { ParsedText } from "./document.js";
import { Spelled } from "./spelled.js";
import { syntaxError } from "./syntax-error.js";
import { loadDocuments, withMarks } from "./yaml-documents.js";
import { layoutProblem } from "./yaml-layout.js";
import { yamlLocator } from "./yaml-tree.js";

/** js-yaml exports its types for use in other schemas, but its declarations leave them out. */
const { types } = yaml as unknown as { types: Record<string, yaml.Type> };

/** YAML's usual schema, in which a bare value keeps its spelling. */
const SCHEMA = yaml.DEFAULT_SCHEMA.extend({
  implicit: ["null", "bool", "int", "float", "timestamp"].map(
    (name) =>
      new yaml.Type(`tag:yaml.org,2002:${name}`, {
        kind: "scalar",
        resolve: (text: string | null) => types[name]?.resolve(text) ?? false,
        construct: (text: string | null) => text && new Spelled(types[name]?.construct(text), text),
      }),
  ),
});

export function parseYaml(text: string): ParsedText | Unusable {
  try {
    const [first = null, second] = loadDocuments(text, { schema: SCHEMA }).filter((document) => document !== null);
    if (second !== undefined)
      return syntaxError(text, "it holds several documents", separatorIn(text), "Remove the --- and merge the parts.");
    // This throws if the copy would be too large.
    boundedJson(first);
    return (
      layoutProblem(text) ?? { tree: copyOf(first), formerData: formerDataOf(text), locator: () => yamlLocator(text) }
    );
  } catch (error) {
    const { reason, mark } = error as { reason?: string; mark?: { line: number; column: number } };
    const position = mark && { line: mark.line + 1, column: mark.column + 1 };
    const fix = reason?.includes("duplicated")
      ? "Merge the two."
      : "Check the indentation, and quote a value that holds `: ` or starts with * ! { [ or a quote.";
    return syntaxError(text, withMarks(reason ?? messageOf(error)), position, fix);
  }
}

/** Where the first `---` that follows some content stands. */
function separatorIn(text: string): { line: number } {
  const lines = text.split("\n");
  const content = lines.findIndex((line) => !/^(\s*(#|$)|---|%)/.test(line));
  return { line: lines.findIndex((line, index) => index > content && /^(---|\.\.\.)/.test(line)) + 1 || 1 };
}

/** Turns aliases into copies, and gives each text its exclamation marks back. */
function copyOf(node: unknown): unknown {
  if (typeof node === "string") return withMarks(node);
  if (Array.isArray(node)) return node.map(copyOf);
  if (node instanceof Spelled || !isObject(node)) return node;
  return Object.fromEntries(Object.entries(node).map(([key, value]) => [withMarks(key), copyOf(value)]));
}

function formerDataOf(text: string): unknown {
  try {
    return JSON.parse(boundedJson(yaml.load(text)));
  } catch {
    return undefined;
  }
}

/** A few lines of aliases can expand to gigabytes. */
function boundedJson(data: unknown): string {
  let size = 0;
  return JSON.stringify(data ?? null, (key, value: unknown) => {
    size += 1 + key.length + (typeof value === "string" ? value.length : 0);
    if (size > 2 * LIMITS.configBytes) throw new Error("its aliases expand past the size limit");
    return value;
  });
}
