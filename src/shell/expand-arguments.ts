/**
 * Expands a program's arguments, except the code after `-c`. A shell expands that itself, and would read a value pasted
 * into it as code.
 */
export const expandArguments = (args: readonly string[], expand: (text: string) => string): string[] =>
  args.map((arg, index) => (/^-[a-z]*c$/.test(args[index - 1] ?? "") ? arg : expand(arg)));
