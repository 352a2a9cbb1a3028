/** Fills in a program's arguments, but for the code after `-c`: a shell expands that itself, and would read a pasted value as code. */
export const expandArguments = (args: readonly string[], expand: (text: string) => string): string[] =>
  args.map((arg, index) => (/^-[a-z]*c$/.test(args[index - 1] ?? "") ? arg : expand(arg)));
