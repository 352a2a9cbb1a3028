import { memoize } from "../base/memoize.js";
import { CommandPattern, fitsWildcard, isExcused, sortedArguments } from "../shell/pattern.js";
import type { Command } from "../shell/reading.js";
import { shown } from "../shell/word.js";
import type { Rule, Scene } from "./rule.js";

export interface BrokenRule {
  id: string;
  reason: string;
}

/** A command with one of these only describes itself, or what it would do. */
const HARMLESS =
  "* --help|-help|--dry-run|--dryrun|--dry_run|--generate-cli-skeleton|--what-if|--pretend|--preview-only";

const MAX_SUBJECT_CHARS = 200;

/** The first rule that a tool call breaks. `exceptions` are patterns of commands that are excused. */
export function firstBrokenRule(
  rules: readonly Rule[],
  exceptions: readonly string[],
  scene: Scene,
): BrokenRule | undefined {
  const excuses = exceptions.map((source) => new CommandPattern(source, scene.home));
  const byProgram = new Map<string, Command[]>();
  for (const command of scene.reading.commands) {
    if (!byProgram.get(command.program)?.push(command)) byProgram.set(command.program, [command]);
  }
  for (const rule of rules) {
    const { id, runs = [], file, call } = rule;
    for (const source of runs) {
      const command = commandsMatching(source, byProgram).find(
        (each) => isBreach(each, rule, scene) && !isExcused(each, excuses),
      );
      if (command) return { id, reason: reasonFor(rule, command.program, command.script) };
    }
    const access =
      file && scene.reading.accesses.find((each) => file(each, scene) && !(each.by && isExcused(each.by, excuses)));
    if (access) return { id, reason: reasonFor(rule, access.path, access.by?.script) };
    if (call?.(scene)) return { id, reason: rule.reason };
  }
  return undefined;
}

/** The first two words of a rule's pattern. */
const startOf = memoize((source) => {
  const [programs = "", second = "*"] = source.split(" ", 2);
  const subcommands = second.includes("*") || second.startsWith("-") ? undefined : second.split("|");
  return { programs, isWildcard: programs.includes("*"), subcommands };
});

/** Most calls are near no pattern, so one is compiled only if a command has its program and its subcommand. */
function commandsMatching(source: string, byProgram: ReadonlyMap<string, Command[]>): Command[] {
  const { programs, isWildcard, subcommands } = startOf(source);
  const candidates: Command[] = [];
  for (const program of byProgram.keys()) {
    if (!isWildcard && !programs.includes(program)) continue;
    if (!programs.split("|").some((name) => fitsWildcard(name, program))) continue;
    for (const command of byProgram.get(program) ?? [])
      if (!subcommands || command.args.some((arg) => subcommands.includes(arg))) candidates.push(command);
  }
  if (candidates.length === 0) return candidates;
  const pattern = new CommandPattern(source);
  return candidates.filter((command) => pattern.matches(command, "rule"));
}

function isBreach(command: Command, { when }: Rule, scene: Scene): boolean {
  const sorted = sortedArguments(command);
  const words = sorted.operands.map(({ word }) => word);
  const asksForHelp =
    command.args.at(-1) === "-h" || words[0] === "help" || (command.program === "aws" && words.at(-1) === "help");
  return (
    !asksForHelp &&
    (when?.({ ...command, sorted, words }, scene) ?? true) &&
    !new CommandPattern(HARMLESS).matches(command, "rule")
  );
}

function reasonFor({ reason }: Rule, subject: string, script: string | undefined): string {
  const text = reason.replace("{}", () => shown(subject).slice(0, MAX_SUBJECT_CHARS));
  return script ? `${text} It stands in ${script}.` : text;
}
