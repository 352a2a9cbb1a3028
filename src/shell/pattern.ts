import { Arguments, isListed, type Operand, type Option } from "./arguments.js";
import type { Command } from "./reading.js";
import { isKnown, shown } from "./word.js";

/**
 * What a pattern is used for, which decides how it takes doubt. A `filter` lets other operands stand between its plain
 * words, and so does an `exception`. A built-in `rule` lets only what may be an option's value stand there, and an
 * `approval` nothing. An exception and an approval let a command through, so a flag's value must be sure for them.
 */
export type Purpose = "filter" | "exception" | "rule" | "approval";

/** Commands whose operands are all alike, so that one of them cannot speak for the others. */
const TAKES_A_LIST = /^((rm|rmdir|shred|cat|head|tail|less|tee|touch) |git (branch|tag)$)/;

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

  isFor(command: Command): boolean {
    return this.programs.some((program) => fitsWildcard(program, command.program));
  }

  matches(command: Command, purpose: Purpose): boolean {
    if (command.asScript && purpose !== "approval" && this.matches(command.asScript, purpose)) return true;
    if (!this.isFor(command)) return false;
    const sorted = sortedArguments(command);
    const { operands } = sorted;
    const letsThrough = purpose === "exception" || purpose === "approval";
    const plain: string[][] = [];
    for (let at = 0; at < this.words.length; at++) {
      const alternatives = this.words[at] ?? [];
      const others = alternatives.filter((word) => !isFlag(word));
      if (others.length === alternatives.length) {
        plain.push(alternatives);
        continue;
      }
      const found = alternatives.filter(isFlag).flatMap((flag) => optionsFor(flag, sorted));
      if (found.length === 0 && !operands.some(({ word }) => fitsAny(others, word))) return false;
      if (letsThrough && found.some(({ role, value }) => !role && !isKnown(value ?? ""))) return false;
      // As in `curl -X DELETE`, the next word may be the flag's value. If the flag takes one, it must be.
      const hasValue = alternatives.some((flag) => flag.includes("="));
      const following = (this.words[at + 1] ?? []).filter((word) => !hasValue && !isFlag(word));
      const hasIt = ({ value, next }: Option) =>
        fitsAny(following, value ?? (purpose === "approval" ? undefined : next));
      if (found.length > 0 && (letsThrough ? found.every(hasIt) : found.some(hasIt))) at++;
      else if (following.length > 0 && found.some(({ role }) => role)) return false;
    }
    const subcommands = command.program === "git" ? 1 : 0;
    if (letsThrough && plain.length > subcommands && TAKES_A_LIST.test(`${command.program} ${operands[0]?.word}`))
      if (!operands.every(({ word }) => fitsAny(this.words.flat(), word))) return false;
    return linesUp(plain, operands, purpose, !sorted.programRow?.filesOnly);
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
      if (exception.matches(each, "exception")) return true;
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
  const { programRow, row, options } = sortedArguments(command);
  const isSetting = (name: string) => isListed(programRow?.settings, name) || isListed(row?.settings, name);
  // After a subcommand of git, -c is another option, whose value is no setting's name.
  return options.some(
    ({ name, value = "" }) => isSetting(name) && (command.program !== "git" || name !== "-c" || value.includes(".")),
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

function linesUp(
  words: string[][],
  operands: readonly Operand[],
  purpose: Purpose,
  startsWithSubcommand: boolean,
): boolean {
  let matched = 0;
  for (const { word, mayBeValue } of operands) {
    const wanted = words[matched];
    if (!wanted) break;
    if (purpose === "approval" && mayBeValue) return false;
    const mayBeSkipped =
      mayBeValue || ((purpose === "filter" || purpose === "exception") && (matched > 0 || !startsWithSubcommand));
    if (fitsAny(wanted, word)) matched++;
    else if (!mayBeSkipped) return false;
  }
  return matched === words.length;
}
