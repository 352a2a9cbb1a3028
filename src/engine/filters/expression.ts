import { Optional, type ASTNode } from "@marcbachmann/cel-js";
import { cel, nodesOf } from "../../base/cel.js";
import { codeOf, messageOf } from "../../base/errors.js";
import { regExpOf } from "../../base/regexp.js";
import type { Payload } from "../../protocol/payload.js";
import { asContainer, asInt, calculate, entriesOf, equals, has, isIn } from "./json-operations.js";

/** cel-js lets no operator or function be redefined, so an expression is made to call these in their place. */
const forJson = cel
  .clone()
  .registerFunction("json_equals(dyn, dyn): bool", equals)
  .registerFunction("json_differs(dyn, dyn): bool", (a: unknown, b: unknown) => !equals(a, b))
  .registerFunction("json_in(dyn, dyn): bool", isIn)
  .registerFunction("json_has(dyn, string): bool", has)
  .registerFunction("json_calculate(dyn, string, dyn): dyn", calculate)
  .registerFunction("json_int(dyn): dyn", asInt)
  .registerFunction("json_container(dyn): dyn", asContainer)
  .registerFunction("string.json_matches(string): bool", matches);

const COMPARISONS: Partial<Record<string, string>> = { "==": "json_equals", "!=": "json_differs", in: "json_in" };
const TAKES_INTS = ["substring", "indexOf", "lastIndexOf", "split"];

/** The value of a CEL expression as plain data, or undefined if it reads a field that the payload lacks. */
export function evaluate(source: string, payload: Payload): unknown {
  try {
    const expression = forJson.parse(source);
    const nodes = nodesOf(expression.ast);
    const names = new Set(nodes.flatMap(({ op, args }) => (op === "id" ? args : [])));
    const fields = Object.entries(payload).filter(([name]) => names.has(name));
    nodes.forEach(adapt);
    return toData(expression(new Map(fields.map(([name, value]) => [name, toCel(value)]))));
  } catch (error) {
    if (codeOf(error) === "unknown_variable" || codeOf(error) === "no_such_key") return undefined;
    throw error;
  }
}

/** A pattern may come from the payload. An error that has a `summary` is logged by its code alone. */
function matches(text: string, pattern: string): boolean {
  try {
    return regExpOf(pattern).test(text);
  } catch (error) {
    throw Object.assign(error as Error, { code: "invalid_regular_expression", summary: messageOf(error) });
  }
}

function adapt(node: ASTNode): void {
  const comparison = COMPARISONS[node.op];
  if (comparison) return replace(node, callOf(comparison, ...(node.args as ASTNode[])));
  switch (node.op) {
    case "+":
    case "-":
    case "*":
    case "/":
    case "%":
      return replace(node, callOf("json_calculate", node.args[0], textOf(node.op), node.args[1]));
    case ".?":
    case "[?]":
      node.args[0] = callOf("json_container", node.args[0]);
      return;
    case "call": {
      const [name, [field]] = node.args;
      if (name === "has" && field?.op === "." && !nodesOf(field).some(({ op }) => op === ".?"))
        replace(node, callOf("json_has", field.args[0], textOf(field.args[1])));
      return;
    }
    case "rcall":
      if (node.args[0] === "matches") node.args[0] = "json_matches";
      if (TAKES_INTS.includes(node.args[0])) node.args[2] = node.args[2].map((each) => callOf("json_int", each));
  }
}

/** This is how cel-js expands its own macros. */
function replace(node: ASTNode, other: ASTNode): void {
  (node as ASTNode & { setMeta(key: "alternate", value: ASTNode): void }).setMeta("alternate", other);
}

function callOf(name: string, ...operands: ASTNode[]): ASTNode {
  const { ast } = forJson.parse(`${name}()`);
  if (ast.op === "call") ast.args[1].push(...operands);
  return ast;
}

const textOf = (text: string): ASTNode => forJson.parse(JSON.stringify(text)).ast;

/** cel-js tells the type of an object by its `constructor`, so one that has a key of that name must be a `Map`. */
function toCel(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  const entries = entriesOf(value)?.map(([key, inner]) => [key, toCel(inner)] as const);
  if (!entries) return value;
  return entries.some(([key]) => key === "constructor") ? new Map(entries) : Object.fromEntries(entries);
}

/** CEL's own classes keep their content private, so that as JSON any two of them would be the same `cacheKey`. */
function toData(value: unknown): unknown {
  if (value instanceof Optional) return toData(value.orValue(null));
  if (Array.isArray(value)) return value.map(toData);
  if (typeof value !== "object" || value === null || value instanceof Date || value instanceof Uint8Array) return value;
  const entries = entriesOf(value);
  return entries
    ? Object.fromEntries(entries.map(([key, inner]) => [key, toData(inner)]))
    : (value as { toString(): string }).toString();
}
