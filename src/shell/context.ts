import type { Function as FunctionNode, SyntaxNode } from "unbash";
import { MAX_NESTING, nestedTooDeeply, type Budget } from "./limits.js";
import type { Command, Reading } from "./reading.js";
import { FOLDER, isElements, type Changes, type Scope, type Value } from "./scope.js";
import { unknown } from "./word.js";

/** What all parts of one reading share. */
export interface Shared {
  reading: Reading;
  /** The root of the repository, where the disk does not show one. */
  project: string;
  /** Whether the disk may be looked at, for scripts, globs and folders. */
  usesDisk: boolean;
  scriptBudget: Budget;
  /** What the command itself has put into files so far, by path. */
  files: Map<string, string>;
  folders: Set<string>;
  /** Functions that were defined and not yet called, with their text. */
  uncalled: Map<FunctionNode, string>;
  /** The text that each function was defined in. */
  sources: Map<FunctionNode, string>;
  /** The traps, which are read last, when their variables have their final values. */
  deferred: (() => void)[];
  /** The two ways back into the reader, for the modules that it imports. */
  visit(node: SyntaxNode, context: Context): Result;
  invoke(words: string[], context: Context): Result;
}

/** Where in a command the reader stands. */
export interface Context {
  shared: Shared;
  scope: Scope;
  budget: Budget;
  depth: number;
  /** The text that the positions of the nodes refer to. */
  source: string;
  /** How many times the enclosing `for` loops are visited. */
  repeats: number;
  input?: string;
  /** The text of the pipeline, if the input is another command's output. */
  pipeline?: string;
  isCaptured?: boolean;
  parent?: Command;
  script?: string;
  remote?: boolean;
  /** This part of a script may not run. It is followed for its variables, but nothing in it is reported. */
  muted?: boolean;
  /** The functions and scripts that are being read, to find recursion. */
  active: readonly (FunctionNode | string)[];
  /** The innermost function and loop, which `return`, `break` and `continue` leave early. */
  function?: Frame & { locals: Set<string> };
  loop?: Frame;
  choices?: Choices;
}

export interface Frame {
  scope: Scope;
  earlyExits: Changes[];
}

/** Which alternative of each variable one pass over a command uses, and what its substitutions printed. */
export interface Choices {
  picked: Map<unknown, { index: number; count: number }>;
  printed: Map<SyntaxNode, string>;
}

export interface Result {
  output: string;
  /** A test whose answer is not known is undecided. An ordinary program has no status here. */
  status?: "succeeds" | "fails" | "undecided";
  command?: Command;
}

export const SUCCESS: Result = { output: "", status: "succeeds" };

export function deeper(context: Context, changes: Partial<Context> = {}): Context {
  if (context.depth >= MAX_NESTING) throw nestedTooDeeply();
  return { ...context, ...changes, depth: context.depth + 1 };
}

/** One of several alternatives. `eachChoice` repeats the command until every one has had its turn. */
export function choose<T>(key: unknown, alternatives: readonly T[], { choices }: Context): T | undefined {
  if (alternatives.length === 1) return alternatives[0];
  if (!choices) return undefined;
  if (!choices.picked.has(key)) choices.picked.set(key, { index: 0, count: alternatives.length });
  return alternatives[choices.picked.get(key)?.index ?? 0];
}

export const valueOf = (name: string, context: Context): Value =>
  choose(name, context.scope.alternatives(name), context);

export function elementsOf(name: string, context: Context): readonly string[] | undefined {
  const value = valueOf(name, context);
  return isElements(value) ? value : undefined;
}

export const folderOf = (context: Context): string => elementsOf(FOLDER, context)?.[0] ?? unknown("$PWD");
