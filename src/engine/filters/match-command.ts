import { splitExceptions } from "../../base/text.js";
import { alwaysAllows, type Hook } from "../../protocol/hook.js";
import type { Payload } from "../../protocol/payload.js";
import { isGlob } from "../../shell/glob.js";
import { plainCommands } from "../../shell/outline.js";
import { changesSettings, CommandPattern, fitsWildcard, isExcused, sortedArguments } from "../../shell/pattern.js";
import type { Command, Reading } from "../../shell/reading.js";
import { useOf } from "../../shell/tools.js";
import { shown } from "../../shell/word.js";

/** The `runs` filter. A hook that always allows needs every command to match, and any other hook just one. */
export function matchesRuns(sources: readonly string[], reading: Reading, hook: Hook, payload: Payload): boolean {
  const compile = (source: string) => new CommandPattern(source, payload.context.user.home);
  const given = splitExceptions(sources);
  const wanted = (given.wanted.length > 0 ? given.wanted : ["*"]).map(compile);
  const excepted = given.excepted.map(compile);
  if (!alwaysAllows(hook)) {
    const isWanted = (command: Command) => wanted.some((pattern) => pattern.matches(command, "filter"));
    return reading.commands.some((command) => isWanted(command) && !isExcused(command, excepted));
  }
  const isApproved = (command: Command): boolean =>
    wanted.some(
      (pattern) =>
        (pattern.matches(command, "approval") && pattern.coversPathOf(command)) ||
        (command.parent !== undefined &&
          pattern.spellsOut(command.program) &&
          pattern.matches(command.parent, "approval")),
    ) && !changesSettings(command);
  // A glob may turn into any word.
  const mayBeExcepted = (command: Command) =>
    excepted.some(
      (pattern) => pattern.matches(command, "filter") || (pattern.isFor(command) && command.args.some(isGlob)),
    );
  return (
    textsBeyondDoubt(reading, payload) !== undefined &&
    hasOnlyApprovedRedirections(reading, hook) &&
    ownCommands(reading).every(isApproved) &&
    !reading.commands.some(mayBeExcepted)
  );
}

/** The pattern of a rule such as `Bash(git push *)`, in which `*` stands for any text. */
export function matchesCommandRule(pattern: string, reading: Reading, hook: Hook, payload: Payload): boolean {
  if (alwaysAllows(hook)) {
    const fits = fitting([pattern]);
    // The rule's author has approved a wrapper with whatever the pattern lets follow it.
    const isApproved = ({ parent, program, args }: Command) =>
      !parent ||
      sortedArguments(parent).row?.wraps ||
      (parent.args.includes(program) && pattern.includes(program)) ||
      fits([program, ...args].join(" "));
    return (
      (textsBeyondDoubt(reading, payload)?.every(fits) ?? false) &&
      hasOnlyApprovedRedirections(reading, hook) &&
      ownCommands(reading).every(isApproved)
    );
  }
  const { home } = payload.context.user;
  const asExpanded = pattern.replace(/["']/g, "").replace(/(?<!\S)(~|\$HOME|\$\{HOME\})(?![\w])/g, () => home);
  const fits = fitting([pattern, asExpanded]);
  if (fits(useOf(payload).shell?.trim() ?? "") || reading.commands.flatMap(spellingsOf).some(fits)) return true;
  // A hook that is more than a fixed answer can look at the command itself.
  return hook.action.kind !== "answer" && reading.unclear.some(({ about }) => about !== "path");
}

/** The commands of the call itself. Approving a script approves what it does. */
const ownCommands = ({ commands }: Reading): Command[] => commands.filter(({ script }) => !script);

/** The text of each command of a call in which nothing is unclear or hidden, and otherwise undefined. */
export function textsBeyondDoubt({ unclear, commands }: Reading, payload: Payload): string[] | undefined {
  const { shell, words } = useOf(payload);
  if (unclear.some(({ about }) => about !== "script") || commands.length === 0) return undefined;
  return shell === undefined ? words && [words.join(" ")] : plainCommands(shell);
}

/** A redirection is no part of a command's pattern, so it needs the hook's `reads` or `writes`. */
const hasOnlyApprovedRedirections = ({ accesses }: Reading, hook: Hook): boolean =>
  accesses.every(
    ({ redirection, by, kind }) => !redirection || by?.script || (kind === "read" ? hook.reads : hook.writes),
  );

function fitting(patterns: readonly string[]): (command: string) => boolean {
  // `git *` and the older `git:*` also match `git` alone.
  const all = patterns.flatMap((each) => (/[ :]\*$/.test(each) ? [each.slice(0, -2), `${each.slice(0, -2)} *`] : each));
  return (command) => all.some((each) => fitsWildcard(each, command));
}

/** A command as it was written, by its base name, and without the options before its subcommand. */
function spellingsOf(command: Command): string[] {
  const { written, program, args } = command;
  const { operands, programRow } = sortedArguments(command);
  const last = operands.findIndex(({ mayBeValue }) => !mayBeValue);
  const subcommands = programRow?.filesOnly ? [] : operands.slice(0, last === -1 ? 4 : Math.min(last + 1, 4));
  const fromSubcommand = subcommands.map(({ at }) => [program, ...args.slice(at)]);
  return [[written, ...args], [program, ...args], ...fromSubcommand].map((words) => shown(words.join(" ")));
}
