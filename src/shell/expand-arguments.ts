const SHELL = /^((r?ba|da|z|m?k|a|ya|fi|t?c)?sh|nu)(-?[\d.]+)?$/;
const PYTHON = /^(python|pypy|py)[\d.]*$/;
/** These hand the value of `-c` to a shell. */
const SHELL_STARTER = /^(su|runuser|sg|flock|script|npx|npm|pwsh|powershell)$/;

/**
 * Expands a program's arguments, except the code that a shell or Python takes with `-c`, behind a wrapper such as `env`
 * too. A value that was pasted into it would be read as code, and a shell expands its code itself.
 */
export function expandArguments(program: string, args: readonly string[], expand: (text: string) => string): string[] {
  const words = [program, ...args];
  const code = new Set(words.map((_, at) => codeOfProgramAt(words, at)));
  return args.map((arg, index) => (code.has(index + 1) ? arg : expand(arg)));
}

/** The position of the code that the word at this position is given, if that word names a program that takes any. */
function codeOfProgramAt(words: readonly string[], start: number): number | undefined {
  const name = (words[start] ?? "").toLowerCase().replace(/^.*[\\/]|\.exe$/gs, "");
  if (SHELL_STARTER.test(name)) {
    const option = words.findIndex((word, at) => at > start && /^-[a-z]*c$/.test(word));
    return option < 0 ? undefined : option + 1;
  }
  const isShell = SHELL.test(name);
  if (!isShell && !PYTHON.test(name)) return undefined;
  // The options end at the first operand: a later `-c` belongs to the script. A shell's code is that operand.
  const takesValue = isShell ? /^([-+][a-zA-Z]*[oO]|--(rcfile|init-file))$/ : /^-[WX]$/;
  let hasCode = false;
  let at = start + 1;
  for (let word = words[at]; word !== undefined && /^[-+]\S*$/.test(word); word = words[at]) {
    hasCode ||= isShell ? /^(-[a-zA-Z]*c[a-zA-Z]*|--command)$/.test(word) : /^-[a-zA-Z]*c$/.test(word);
    at += takesValue.test(word) ? 2 : 1;
  }
  return hasCode ? at : undefined;
}
