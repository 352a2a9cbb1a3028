import { cel } from "../../base/cel.js";
import { messageOf } from "../../base/errors.js";
import { regExpOf } from "../../base/regexp.js";
import { keysOfInputPayload } from "../../generated/validate-payload.js";
import type { EventSpec } from "../../protocol/events.js";
import { meantKey, type Checker } from "./checker.js";

interface Node {
  op: string;
  args: unknown;
  start: number;
  end: number;
}

const PREVIOUS_FIELDS = ["id", "status", "returnCode", "decision", "data"];
/** The fields of what hookrun adds for a condition. */
const ADDED_FIELDS = new Map([
  ["effects", ["commands", "reads", "writes", "deletes", "unclear"]],
  ["git", ["branch"]],
]);
const BUILT_IN = [
  "int",
  "uint",
  "double",
  "bool",
  "string",
  "bytes",
  "list",
  "map",
  "type",
  "null_type",
  "cel",
  "optional",
  "google",
];
const MACROS = ["all", "exists", "exists_one", "map", "filter", "bind"];
const RAW_PATTERN = "Write a pattern as a raw string, such as r'\\bgit\\s+push'";
/** The fix for each of the library's complaints that does not suggest one. */
const FIXES: [RegExp, string][] = [
  [/escape/i, `${RAW_PATTERN}.`],
  [/^has\(\) invalid/, 'Write has(tool_input.name) or, for any other key, "a-name" in tool_input.'],
  [/overload: (int \S+ double|double \S+ int)/, "Write both as decimals, such as 2.0, or convert one with double()."],
];

/**
 * Checks a CEL expression, and returns the fields that it reads, with `env.NAME` for each variable that it reads
 * without asking `has`. Undefined if it has an error.
 */
export function checkExpression(
  key: string,
  source: string,
  event: EventSpec,
  check: Checker,
): Set<string> | undefined {
  const errorsBefore = check.errors.length;
  const fields = new Set<string>();
  const tested = new Set<Node>();
  const [variables, testedVariables] = [new Set<string>(), new Set<string>()];
  try {
    const expression = cel.parse(source);
    const { error, type } = expression.check();
    if (error) throw error;
    if (key === "condition" && type !== "bool" && type !== "dyn")
      throw new Error(`it gives ${type}, not true or false`);
    walk(expression.ast, [], (node, bound) => {
      const [first, second, third] = [node.args].flat() as [unknown, unknown, Node?];
      if (node.op === "id" && !bound.includes(String(first)) && !BUILT_IN.includes(String(first)))
        fields.add(String(first));
      const owner = (first as Node | undefined)?.op === "id" ? String((first as Node).args) : "";
      if ([".", ".?"].includes(node.op) && owner === "previous" && !PREVIOUS_FIELDS.includes(String(second)))
        throw new Error(`previous has no field ${String(second)}; it has ${PREVIOUS_FIELDS.join(", ")}`);
      const known = node.op === "." && key === "condition" ? ADDED_FIELDS.get(owner) : undefined;
      if (known && !known.includes(String(second)))
        check.warn(key, `${owner} has no field ${String(second)}. It has ${known.join(", ")}.`);
      if (node.op === "call" && first === "has") (second as Node[]).forEach((field) => tested.add(field));
      const variable = node.op === "[]" && (second as Node).op === "value" ? (second as Node).args : second;
      if (owner === "env" && [".", "[]"].includes(node.op) && typeof variable === "string")
        (tested.has(node) ? testedVariables : variables).add(variable);
      const [pattern] = node.op === "rcall" && first === "matches" ? [third].flat() : [];
      const flaw = pattern?.op === "value" ? flawInPattern(String(pattern.args)) : flawInKeys(node, bound, source);
      if (flaw) check.error(key, `${key} is not valid (${flaw}).`);
    });
  } catch (error) {
    const summary = (error as { summary?: string }).summary ?? messageOf(error);
    const fix =
      FIXES.find(([complaint]) => complaint.test(summary))?.[1] ??
      'Write CEL, such as tool_input.command.contains("rm") && host == "codex".';
    check.error(key, `${key} is not valid (${summary}). ${fix}`);
  }
  const knownFields = [...keysOfInputPayload, ...(key === "condition" ? ["env", "git"] : [])];
  for (const field of [...fields].filter((name) => !knownFields.includes(name))) {
    const meant = meantKey(field, knownFields);
    const message = `${key} reads "${field}", which is not a field that hookrun knows.`;
    check.warn(
      key,
      `${message} ${meant ? `Did you mean "${meant}"?` : `It matches only if the caller of ${event.name} sends it.`}`,
    );
  }
  for (const name of variables) if (!testedVariables.has(name)) fields.add(`env.${name}`);
  return check.errors.length > errorsBefore ? undefined : fields;
}

function flawInPattern(pattern: string): string | undefined {
  if (pattern.includes("\b")) return `in quotes, \\b is a backspace. ${RAW_PATTERN}`;
  try {
    return void regExpOf(pattern);
  } catch (error) {
    return messageOf(error);
  }
}

/** Finds a key that parses, but does not mean what it seems to. */
function flawInKeys({ op, args, start, end }: Node, bound: string[], source: string): string | undefined {
  if (op === "map") {
    // cel-js leaves these out of a map that is written in the expression.
    const key = (args as [Node, Node][]).map(([name]) => (name.op === "value" ? name.args : "")).find(isDroppedKey);
    return key && `a map cannot have the key "${key}". Use a list, or compare with ==`;
  }
  const [, owner, name, rest = ""] = (op === "-" && HYPHENATED.exec(source.slice(start, end))) || [];
  const isKey = owner && !bound.includes(rest) && !keysOfInputPayload.includes(rest);
  return isKey ? `${name}-${rest} is read as a subtraction. For a key, write ${owner}["${name}-${rest}"]` : undefined;
}

const HYPHENATED = /^([\w.]+)\.(\w+)-([A-Za-z_]\w*)(?![\w(])/;
const isDroppedKey = (key: unknown): key is string => ["__proto__", "constructor", "prototype"].includes(key as string);

/** Calls `visit` on each node, with the variable names that the enclosing macros bind. */
function walk(value: unknown, bound: string[], visit: (node: Node, bound: string[]) => void): void {
  if (Array.isArray(value)) return value.forEach((item) => walk(item, bound, visit));
  if (typeof value !== "object" || value === null || !("op" in value)) return;
  const node = value as Node;
  visit(node, bound);
  const [name, , macroArgs] = node.op === "rcall" ? (node.args as [string, Node, Node[]]) : [];
  const variable = name !== undefined && MACROS.includes(name) ? macroArgs?.[0]?.args : undefined;
  if (node.op !== "value") walk(node.args, typeof variable === "string" ? [...bound, variable] : bound, visit);
}
