import { Environment, type ASTNode } from "@marcbachmann/cel-js";

/** Follows the CEL specification in letting a list mix types. Any payload field can be read as a variable. */
export const cel = new Environment({
  unlistedVariablesAreDyn: true,
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
});

/** Every node of an expression, each before those inside it. */
export function nodesOf(value: unknown): ASTNode[] {
  if (Array.isArray(value)) return value.flatMap(nodesOf);
  if (typeof value !== "object" || value === null || !("op" in value)) return [];
  const node = value as ASTNode;
  return [node, ...(node.op === "value" ? [] : nodesOf(node.args))];
}
