import { Arguments, isListed, type Operand, type Option } from "./arguments.js";
import type { Command } from "./reading.js";
import { shown } from "./word.js";

/**
 * How the plain words of a pattern line up with a command's operands. `inOrder` lets other operands stand between
 * them. `adjacent` lets only what may be an option's value stand there, and `exact` lets nothing.
 */
export type Fit = "inOrder" | "adjacent" | "exact";

/** A pattern of `runs`, such as `git push --force|-f`. Each word is a list of alternatives. */
export class CommandPattern {
  private readonly written: string[];
  private readonly programs: string[];
  private readonly words: string[][];

  /** The shell fills in `~` before a program sees it, so with `home` the pattern does too. */
  constructor(source: string, home = "~") {
    const words =
      source.replace(/(?<=^|[\s|])~(?=[/|\s]|$)/g, () => `"${home}"`).match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
    const [programs = [], ...rest] = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2").split("|"));
    this.written = programs;
    this.programs = programs.map((program) => program.slice(program.lastIndexOf("/") + 1));
    this.words = rest;
  }

  /** Whether a word of the pattern is this program's name, as `tsc` is in `npx tsc`. */
  spellsOut(program: string): boolean {
    return this.words.some((alternatives) => alternatives.includes(program));
  }

  /** A program given by a path may be any file of that name, so an approval needs the path in the pattern. */
  coversPathOf({ written }: Command): boolean {
    return !written.includes("/") || this.written.some((program) => fitsWildcard(program, written));
  }

  matches(command: Command, fit: Fit): boolean {
    if (!this.programs.some((program) => fitsWildcard(program, command.program))) return false;
    const sorted = sortedArguments(command);
    const plain: string[][] = [];
    for (let at = 0; at < this.words.length; at++) {
      const alternatives = this.words[at] ?? [];
      if (!alternatives.some(isFlag)) {
        plain.push(alternatives);
        continue;
      }
      const found = alternatives.flatMap((flag) => optionsFor(flag, sorted));
      const others = alternatives.filter((word) => !isFlag(word));
      if (found.length === 0 && !sorted.operands.some(({ word }) => fitsAny(others, word))) return false;
      // As in `curl -X DELETE`, the next word may be the flag's value.
      const valueOf = ({ value, next }: Option) => value ?? (fit === "inOrder" ? next : undefined);
      const following = (this.words[at + 1] ?? []).filter((word) => !isFlag(word));
      if (found.some((option) => fitsAny(following, valueOf(option)))) at++;
    }
    return linesUp(plain, sorted.operands, fit, fit !== "inOrder" || !sorted.programRow?.filesOnly);
  }
}

/**
 * Whether an exception covers a command: it matches the command itself, or one that runs it and that the exception is
 * plainly meant for. That is a script, or a wrapper whose pattern names the program.
 */
export function isExcused(command: Command, exceptions: readonly CommandPattern[]): boolean {
  return exceptions.some((exception) => {
    const reachesDown = command.script !== undefined || exception.spellsOut(command.program);
    for (let each: Command | undefined = command; each; each = reachesDown ? each.parent : undefined)
      if (exception.matches(each, "inOrder")) return true;
    return false;
  });
}

const sortedByCommand = new WeakMap<Command, Arguments>();

/** A command's arguments as patterns and rules see them. */
export function sortedArguments(command: Command): Arguments {
  const sorted = sortedByCommand.get(command) ?? new Arguments(command.program, command.args, true);
  sortedByCommand.set(command, sorted);
  return sorted;
}

/** Whether a command has an option that can make it do anything, such as git's `-c`. */
export function changesSettings(command: Command): boolean {
  const { programRow, options } = sortedArguments(command);
  return options.some(
    ({ name, value }) => isListed(programRow?.settings, name) && (name.length > 2 || value?.includes(".")),
  );
}

const isFlag = (word: string): boolean => /^-[^-]|^--./.test(word);

const fitsAny = (alternatives: readonly string[], word: string | undefined): boolean =>
  word !== undefined && alternatives.some((alternative) => fitsWildcard(alternative, word));

/** `*` stands for any text. Taking each piece at its first place keeps the time linear. */
export function fitsWildcard(pattern: string, word: string): boolean {
  if (!pattern.includes("*")) return pattern === word;
  const text = shown(word);
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop() ?? "";
  let at = first.length;
  for (const piece of middle) {
    const found = text.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** The options that give a flag such as `-f`, `-fd`, `--force` or `--prune=now`. */
function optionsFor(flag: string, sorted: Arguments): Option[] {
  const [name = "", value] = flag.split(/=(.*)/s);
  const isNamed = (option: Option) =>
    fitsWildcard(name, option.name) || sorted.abbreviates(option, name) || (name.length > 2 && option.word === name);
  const named = sorted.options.filter(isNamed);
  if (value !== undefined) return named.filter((option) => fitsAny([value], option.value ?? option.next));
  const last = sorted.options.findLast((option) => isNamed(option) || option.name === `--no-${name.slice(2)}`);
  if (last) return isNamed(last) && !isSwitchedOff(last) ? named : [];
  if (!/^-\w{2,}$/.test(name) || sorted.programRow?.singleDash) return [];
  const letters = [...name.slice(1)].map((letter) => sorted.options.filter((option) => option.name === `-${letter}`));
  return letters.every((options) => options.length > 0) ? (letters.at(-1) ?? []) : [];
}

/** As in `--dry-run=none`. */
const isSwitchedOff = (option: Option): boolean => !option.role && /^(false|none)$/i.test(option.value ?? "");

function linesUp(words: string[][], operands: readonly Operand[], fit: Fit, startsWithSubcommand: boolean): boolean {
  let matched = 0;
  for (const { word, mayBeValue } of operands) {
    const wanted = words[matched];
    if (!wanted) break;
    if (fit === "exact" && mayBeValue) return false;
    const mayBeSkipped = mayBeValue || (fit === "inOrder" && (matched > 0 || !startsWithSubcommand));
    if (fitsAny(wanted, word)) matched++;
    else if (!mayBeSkipped) return false;
  }
  return matched === words.length;
}
