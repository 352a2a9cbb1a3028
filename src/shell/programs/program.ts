import type { Access, Unclear } from "../reading.js";

/** One row of the table: a program, or one of its subcommands. A list of options is one text, parted by spaces. */
export interface Program {
  /** The options that take a value. Those of `reads`, `writes` and `folder` do too, and need not be listed. */
  values?: string;
  /** The options whose value is a file that it reads, a file that it writes, or the folder in which it works. */
  reads?: string;
  writes?: string;
  folder?: string;
  /** The options that can make it do anything, so that no approval covers them. */
  settings?: string;
  /** Its options end at the first operand, because what follows belongs to another program. */
  wraps?: boolean;
  /** Its operands are the command that it runs. */
  runsOperands?: boolean;
  /** The options that start another command, which ends at `;` or `+`. */
  embeds?: string;
  /** The options after whose value all else is an operand. */
  lastOptions?: string;
  /** Its options stand before the subcommand, and mean something else after it. */
  ownOptions?: boolean;
  /** `-name` is one option, and not a bundle of four. */
  singleDash?: boolean;
  /** It has no subcommands, and does nothing but what its row says it does to files. */
  filesOnly?: boolean;
  /** Records what it does. Returns what it prints, if that is known. Without this, each operand may name a file. */
  does?: (use: Use) => string | void;
  /** Records what it does whichever subcommand is given. */
  always?: (use: Use) => void;
}

/** By name, such as `git commit`. Names that share a row are parted by commas. */
export type Rows = Readonly<Record<string, Program>>;

export interface Start {
  input?: string;
  variables?: readonly string[];
  remote?: boolean;
}

export type Paths = string | readonly string[] | undefined;
export type Reach = Pick<Access, "tree" | "metadata">;

/** One use of a program: its arguments, and the ways to record what it does with them. */
export interface Use {
  readonly program: string;
  readonly args: readonly string[];
  /** The arguments that are not options, their values or subcommands. */
  readonly operands: readonly string[];
  readonly input: string | undefined;
  /** The text of the pipeline, if its input is another command's output. */
  readonly pipeline: string | undefined;
  readonly folder: string;
  has(options: string): boolean;
  /** The last value given to one of these options. */
  value(options: string): string | undefined;
  values(options: string): string[];
  /** A variable of its environment, if it is known. */
  variable(name: string): string | undefined;

  read(paths: Paths, reach?: Reach): void;
  write(paths: Paths, reach?: Reach): void;
  delete(paths: Paths, reach?: Reach): void;
  mention(words: Paths): void;
  /** Notes what a file that it writes then holds. */
  fill(path: string, text: string): void;
  textOf(path: string): string;
  makesFolder(path: string): void;
  isFolder(path: string): boolean;
  /** The root of the repository that it works in. */
  repository(): string | undefined;
  /** Without a text, the whole command is what is not known. */
  unclear(text?: string, about?: Unclear["about"]): void;

  /** These start another program, and return what it prints. */
  run(words: readonly string[], start?: Start): string;
  runInThisShell(words: readonly string[]): string;
  runCode(code: string, start?: Start & { args?: readonly string[] }): string;
  runShellScript(path: string, args: readonly string[]): string;
  runPowerShell(code: string): void;
  /** Notes a file that an interpreter runs. Its code is not read. */
  runsFile(path: string): void;
}

export const nothing = (): string => "";
