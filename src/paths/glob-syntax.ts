/** An escaped character, a bracket expression within one name, or any other single character. */
const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\/])*\]|./gs;
const OPENERS: Record<string, string> = { "}": "{", ")": "(" };

export interface GlobSyntax {
  /** Why the glob is malformed, and the fix, as the end of a sentence that starts with the glob. */
  error?: string;
  /** A `[` or `(` that is never closed, and so stands for itself. */
  unclosed?: string;
  /** It has braces inside a group or brackets, as in `!(*.{js,ts})`, where expanding them would change the meaning. */
  hasInnerBraces: boolean;
  /** It has alternatives that span folders, as in `@(a/b|c)`, so it cannot be read name by name. */
  spansFolders: boolean;
}

/** Reads how the brackets of a glob nest. It needs no matcher, so the config compiler can afford it. */
export function syntaxOf(glob: string): GlobSyntax {
  const syntax: GlobSyntax = { hasInnerBraces: false, spansFolders: false };
  // A bare bar parts alternatives in `src/**|lib/**`, and is text in `a|b/**`.
  const isListOfGlobs = glob.split("|").every((part) => part.includes("*"));
  const open: string[] = [];
  for (const token of glob.match(TOKEN) ?? []) {
    const inGroup = open.includes("(");
    if (token === "[") syntax.unclosed = token;
    if (token === "{" ? inGroup : /^\[.*\{/s.test(token)) syntax.hasInnerBraces = true;
    if (inGroup ? token === "/" : token === "|" && isListOfGlobs) syntax.spansFolders = true;
    if (token === "{" || token === "(") open.push(token);
    const opened = open.lastIndexOf(OPENERS[token] ?? "");
    if (opened >= 0) open.splice(opened, 1);
  }
  if (open.includes("(")) syntax.unclosed = "(";
  return { ...syntax, error: errorOf(glob, open) };
}

function errorOf(glob: string, open: string[]): string | undefined {
  if (glob === "") return "is empty. Write a glob such as src/**, or remove it.";
  if (open.includes("{")) return "never closes its {. Add the }, or write \\{ for the character itself.";
  if (open.includes("(") && /[?*+@!]\(|\|/.test(glob))
    return "never closes its (. Add the ), or write \\( for the character itself.";
  if (/(?<!\\)[*?][^/{}]*\/\.\.(\/|$)/.test(glob)) return "has .. after a wildcard, which no file matches. Remove it.";
  return undefined;
}
