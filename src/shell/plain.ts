import { forEachChild, parse, type SyntaxNode } from "unbash";

const PLAIN_NODES = new Set<SyntaxNode["type"]>([
  ...(["Script", "Statement", "AndOr", "Pipeline", "Command", "Word"] as const),
  ...(["Literal", "Glob", "SingleQuoted", "DoubleQuoted"] as const),
  ...(["Redirect", "FileDescriptor", "HereDoc", "HereDocDelimiter", "HereDocBody", "HereString"] as const),
]);

/**
 * Whether a shell text is only a chain of commands with literal words. An approval asks for this, so that it never
 * rests on how well variables, substitutions and loops were followed.
 */
export function isPlain(text: string): boolean {
  const script = parse(text);
  const nodes: SyntaxNode[] = [script];
  for (const node of nodes) {
    // Bash opens a connection for a redirection to these names.
    const connects = node.type === "Redirect" && /^\/+dev\/+(tcp|udp)\//.test(node.target?.value ?? "");
    if (!PLAIN_NODES.has(node.type) || connects) return false;
    forEachChild(node, (child) => void nodes.push(child));
  }
  return !script.errors?.length;
}
