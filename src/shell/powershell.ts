import { deeper, elementsOf, type Context } from "./context.js";
import { recordCommand, recordUnclear } from "./record.js";
import { unknown } from "./word.js";

/** The cmdlets that work on files, as the programs that the table has. */
const CMDLETS: readonly [names: RegExp, program: string][] = [
  [/^(remove-item|ri|rm|del|erase|rd|rmdir)$/i, "rm"],
  [/^(get-content|gc|cat|type)$/i, "cat"],
  [/^(set-content|add-content|clear-content|out-file|new-item|tee-object)$/i, "tee"],
  [/^(copy-item|copy|cpi)$/i, "cp"],
  [/^(move-item|move|mi|rename-item|ren)$/i, "mv"],
  [/^(set-location|sl|cd)$/i, "cd"],
];

/** Reads PowerShell as plain words. That finds the usual commands, but is no parser, so the whole text is unclear. */
export function readPowerShell(code: string, context: Context): void {
  recordUnclear(code, context);
  let words: string[] = [];
  let target: "write" | undefined;
  for (const [token] of context.budget
    .spendOn(`${code}\n`)
    .matchAll(/(?:"[^"]*"|'[^']*'|[^\s;|&(){}>])+|[\n;|&(){}]|>+/g)) {
    if (/^[\n;|&(){}]$/.test(token)) {
      if (words.length > 0) runWords(words, context);
      words = [];
    } else if (token.startsWith(">")) target = "write";
    else {
      if (target) context.shared.invoke(["tee", wordOf(token, context)], deeper(context));
      else words.push(wordOf(token, context));
      target = undefined;
    }
  }
}

function wordOf(token: string, context: Context): string {
  const home = elementsOf("HOME", context)?.[0] ?? unknown("~");
  return token
    .replace(/["']/g, "")
    .replaceAll("\\", "/")
    .replace(/^[a-z]:(?=\/)/i, "")
    .replace(/^(~|\$HOME|\$env:(USERPROFILE|HOME))(?=\/|$)/i, () => home)
    .replace(/^\$null$/i, "/dev/null")
    .replace(/\$[\w:]+/g, unknown);
}

function runWords([name = "", ...args]: string[], context: Context): void {
  context.budget.spend(1);
  const program = CMDLETS.find(([names]) => names.test(name))?.[1];
  if (program === undefined) return void context.shared.invoke([name.replace(/\.exe$/i, ""), ...args], deeper(context));
  const parent = recordCommand([name, ...args], context);
  const isValue = (at: number) =>
    /^-(value|encoding|itemtype|filter|exclude|tail|totalcount|erroraction)$/i.test(args[at - 1] ?? "");
  const paths = args.filter((arg, at) => !/^-|^\/[a-z]$/i.test(arg) && !isValue(at));
  const recursive = args.some((arg) => /^(-r(ec\w*|f)?|\/s)$/i.test(arg)) && /^(rm|cp)$/.test(program) ? ["-r"] : [];
  if (args.some((arg) => /^-whatif$/i.test(arg))) return;
  context.shared.invoke(
    [program, ...recursive, ...(program === "tee" ? paths.slice(0, 1) : paths)],
    deeper(context, { parent }),
  );
}
