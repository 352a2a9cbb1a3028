import { hasSubcommandRows, rowOf, tableName } from "./programs/index.js";
import type { Program } from "./programs/program.js";

export interface Option {
  /** `-f` or `--force`. A bundle gives one option for each letter. */
  name: string;
  value?: string;
  /** The word that it stands in, without an `=value`. */
  word: string;
  /** The word after it, which may be its value if the table does not have the option. */
  next?: string;
  /** What the table says about its value. */
  role?: Role;
}

export interface Operand {
  word: string;
  /** Its place among the arguments. */
  at: number;
  /** It follows an option that the table does not have, and so may be that option's value. */
  mayBeValue: boolean;
}

type Role = "values" | "reads" | "writes" | "folder";
const ROLES: readonly Role[] = ["values", "reads", "writes", "folder"];

/** Options that take no value in any program. */
const SWITCH = /^--(no-.*|verbose|quiet|silent|debug|yes|force|global|dry-run|all|recursive|offline|paginate|bare)$/;

export const isListed = (list: string | undefined, name: string): boolean =>
  list !== undefined && ` ${list} `.includes(` ${name} `);

/** A command's arguments, sorted into options and operands by the table of programs. */
export class Arguments {
  readonly options: Option[] = [];
  /** Subcommands are among them. */
  readonly operands: Operand[] = [];
  /** The program's own row, and the row of its innermost subcommand that has one. */
  readonly programRow: Program | undefined;
  row: Program | undefined;
  /** How many of the operands are the subcommands that led to that row. */
  subcommands = 0;
  /** The rows whose options hold at the word that is being read. */
  private inForce: Program[];

  /** With `pastCommand`, the words of a command that a wrapper runs are sorted as if they were the wrapper's. */
  constructor(
    private readonly program: string,
    args: readonly string[],
    pastCommand = false,
  ) {
    let name: string | undefined = tableName(program);
    this.row = this.programRow = rowOf(name);
    this.inForce = this.row ? [this.row] : [];
    let optionsEnded = false;
    let mayBeValue = false;
    for (let at = 0; at < args.length; at++) {
      const word = args[at] ?? "";
      if (!optionsEnded && word === "--") [optionsEnded, mayBeValue] = [true, false];
      else if (!optionsEnded && /^-./s.test(word)) {
        const option = this.addOptions(word);
        if (option.role && option.value === undefined) option.value = args[++at];
        else option.next = args[at + 1];
        if (isListed(this.row?.embeds, option.name))
          while (at < args.length && args[at] !== ";" && args[at] !== "+") at++;
        mayBeValue = !option.role && option.value === undefined && this.mayTakeValue(option.name);
        optionsEnded = !pastCommand && isListed(this.row?.lastOptions, option.name);
      } else {
        // No subcommand is an assignment, a toolchain such as +nightly, or an option's number.
        const isNumber = /^\d+$/.test(word) && this.options.at(-1)?.next === word;
        mayBeValue ||=
          !this.row?.wraps &&
          !this.row?.filesOnly &&
          (isNumber || (/^(\w+=|\+[a-z\d])/.test(word) && name !== undefined));
        this.operands.push({ word, at, mayBeValue });
        const longer: string | undefined = name === undefined ? undefined : `${name} ${word}`;
        const row: Program | undefined = longer === undefined ? undefined : rowOf(longer);
        const leadsOn: boolean = longer !== undefined && (row !== undefined || hasSubcommandRows(longer));
        if (leadsOn || !mayBeValue) this.inForce = this.inForce.filter(({ ownOptions }) => !ownOptions);
        if (row) [this.row, this.subcommands, this.inForce] = [row, this.operands.length, [row, ...this.inForce]];
        if (!leadsOn && this.row?.wraps && !pastCommand) optionsEnded = true;
        name = leadsOn ? longer : mayBeValue ? name : undefined;
        mayBeValue = false;
      }
    }
  }

  has(names: string): boolean {
    return this.options.some(
      (option) => isListed(names, option.name) || names.split(" ").some((name) => this.abbreviates(option, name)),
    );
  }

  /** Some programs take any start of a long option for the whole. `--force` is still not `--force-with-lease`. */
  abbreviates({ name, role }: Option, whole: string): boolean {
    const isStart = name.length > 3 && name.startsWith("--") && whole.startsWith(name) && whole[name.length] !== "-";
    return isStart && !role && isListed("git rm cp chmod chown chgrp", this.program);
  }

  values(names: string): string[] {
    return this.options.flatMap(({ name, value }) => (value !== undefined && isListed(names, name) ? value : []));
  }

  /** Adds the option or the bundle of a word, and returns the last, whose value may be the next word. */
  private addOptions(written: string): Option {
    const equals = written.indexOf("=");
    const word = equals > 1 ? written.slice(0, equals) : written;
    if (written.startsWith("--") || this.programRow?.singleDash)
      return this.add(word, word, equals > 1 ? written.slice(equals + 1) : undefined);
    for (let at = 1; ; at++) {
      const option = this.add(`-${written[at]}`, word);
      const rest = written.slice(at + 1);
      if (rest !== "" && (option.role || rest.startsWith("=")))
        option.value = option.role && at > 1 ? rest : rest.replace(/^=/, "");
      if (rest === "" || option.value !== undefined || at === MAX_BUNDLE) return option;
    }
  }

  private add(name: string, word: string, value?: string): Option {
    const [role] = this.inForce.flatMap((row) => ROLES.filter((each) => isListed(row[each], name)));
    const option = { name, word, value, role };
    this.options.push(option);
    return option;
  }

  /** The table has every short option with a value of the programs that it has, but not every long one. */
  private mayTakeValue(name: string): boolean {
    const [row] = this.inForce;
    if (SWITCH.test(name) || row?.filesOnly) return false;
    return name.length > 2 || this.programRow === undefined;
  }
}

/** A longer word is text that starts with a dash. */
const MAX_BUNDLE = 32;
