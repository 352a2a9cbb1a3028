import { forEachChild, parse, type SyntaxNode } from "unbash";

// What a shell text looks like as it is written, before anything in it is followed.

const PLAIN_NODES = new Set<SyntaxNode["type"]>([
  ...(["Script", "Statement", "AndOr", "Pipeline", "Command", "Word"] as const),
  ...(["Literal", "Glob", "SingleQuoted", "DoubleQuoted"] as const),
  ...(["Redirect", "FileDescriptor", "HereDoc", "HereDocDelimiter", "HereDocBody", "HereString"] as const),
]);

/**
 * The text of each command, if the whole is only a chain of commands with literal words. An approval asks for this, so
 * that it never rests on how well variables, substitutions and loops were followed.
 */
export function plainCommands(text: string): string[] | undefined {
  const script = parse(text);
  const nodes: SyntaxNode[] = [script];
  for (const node of nodes) {
    // Bash opens a connection for a redirection to these names.
    const connects = node.type === "Redirect" && /\/dev\/+(tcp|udp)\//.test(node.target?.value ?? "");
    if (!PLAIN_NODES.has(node.type) || connects) return undefined;
    forEachChild(node, (child) => void nodes.push(child));
  }
  if (script.errors?.length) return undefined;
  return nodes.flatMap(({ type, pos, end }) => (type === "Command" ? text.slice(pos, end) : []));
}

const KEYWORDS = new Map<SyntaxNode["type"], string>([
  ["For", "for"],
  ["ArithmeticFor", "for"],
  ["Case", "case"],
  ["TestCommand", "[["],
]);

/** The first word of each command, in the order in which they are written. */
export function leadingWords(text: string): string[] {
  const words: string[] = [];
  const visit = (node: SyntaxNode): void => {
    const word = node.type === "Command" || node.type === "Function" ? node.name?.value : KEYWORDS.get(node.type);
    if (word !== undefined) words.push(word);
    forEachChild(node, visit);
  };
  visit(parse(text));
  return words;
}

/**
 * The words of each command, in the order in which they are written. A file given by `<` counts as a word. Commands
 * within double quotes or backticks are left out.
 */
export function writtenCommands(text: string): string[][] {
  const commands: string[][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "DoubleQuoted" || (node.type === "CommandExpansion" && node.text.startsWith("`"))) return;
    if (node.type === "Command" && node.name) {
      const words = [node.name.value];
      forEachChild(node, (child) => {
        if (child.type === "Word" && child !== node.name) words.push(child.value);
        if (child.type === "Redirect" && child.operator === "<" && child.target) words.push(child.target.value);
      });
      commands.push(words);
    }
    forEachChild(node, visit);
  };
  visit(parse(text));
  return commands;
}
