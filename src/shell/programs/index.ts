import { GIT } from "./git.js";
import { INTERPRETERS } from "./interpreters.js";
import { ITERATORS } from "./iterators.js";
import type { Program, Rows } from "./program.js";
import { READERS } from "./readers.js";
import { SERVICES } from "./services.js";
import { SHELL_ROWS } from "./shells.js";
import { TRANSFER } from "./transfer.js";
import { WRAPPERS } from "./wrappers.js";
import { WRITERS } from "./writers.js";

/** What programs do, by their names and those of their subcommands. */
const TABLE: Rows = {
  ...WRAPPERS,
  ...SHELL_ROWS,
  ...ITERATORS,
  ...READERS,
  ...WRITERS,
  ...TRANSFER,
  ...GIT,
  ...INTERPRETERS,
  ...SERVICES,
};

/** Every name, with one row on each line. Searching this text is quicker than building a map of them on each call. */
const NAMES = `\n, ${Object.keys(TABLE).join(",\n, ")},\n`;

export function rowOf(name: string): Program | undefined {
  const at = name.includes(",") ? -1 : NAMES.indexOf(`, ${name},`);
  return at === -1
    ? undefined
    : TABLE[NAMES.slice(NAMES.lastIndexOf("\n", at) + "\n, ".length, NAMES.indexOf(",\n", at))];
}

export const hasSubcommandRows = (name: string): boolean => NAMES.includes(`, ${name} `);

/** The name under which the table has a program, which may be called with its version, as `python3.12` is. */
export const tableName = (program: string): string =>
  program.replace(/^(python|pypy|perl|ruby|php|lua|node|helm)[\d.]+$/, "$1");
