import { GIT } from "./git.js";
import { INTERPRETERS } from "./interpreters.js";
import { ITERATORS } from "./iterators.js";
import type { Program } from "./program.js";
import { READERS } from "./readers.js";
import { SERVICES } from "./services.js";
import { SHELL_ROWS } from "./shells.js";
import { TRANSFER } from "./transfer.js";
import { WRAPPERS } from "./wrappers.js";
import { WRITERS } from "./writers.js";

/** What programs do, by their names and those of their subcommands. */
const TABLE = new Map<string, Program>();
/** The names that a longer name starts with, such as `git submodule`. */
const PREFIXES = new Set<string>();

for (const rows of [WRAPPERS, SHELL_ROWS, ITERATORS, READERS, WRITERS, TRANSFER, GIT, INTERPRETERS, SERVICES]) {
  for (const names in rows) {
    for (const name of names.split(", ")) {
      TABLE.set(name, rows[names] as Program);
      for (let end = name.indexOf(" "); end > 0; end = name.indexOf(" ", end + 1)) PREFIXES.add(name.slice(0, end));
    }
  }
}

export const rowOf = (name: string): Program | undefined => TABLE.get(name);

export const hasSubcommandRows = (name: string): boolean => PREFIXES.has(name);

/** The name under which the table has a program, which may be called with its version, as `python3.12` is. */
export const tableName = (program: string): string =>
  program.replace(/^(python|pypy|perl|ruby|php|lua|node|helm)[\d.]+$/, "$1");
