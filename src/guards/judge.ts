import { CommandPattern, fitsWildcard, sortedArguments } from "../shell/pattern.js";
import { lineageOf, type Command } from "../shell/reading.js";
import { shown } from "../shell/word.js";
import type { Rule, Scene } from "./rule.js";

export interface RuleMatch {
  rule: Rule;
  reason: string;
}

/** A command with one of these only describes itself, or what it would do. */
const HARMLESS = new CommandPattern("* --help|-help|--dry-run|--dryrun|--what-if|--pretend|--preview-only");

const MAX_SUBJECT_CHARS = 200;

/** The rules that a tool call breaks. An exception excuses a command, and all that the command starts. */
export function* brokenRules(rules: readonly Rule[], exceptions: readonly string[], scene: Scene): Generator<RuleMatch> {
  const excuses = exceptions.map((source) => new CommandPattern(source));
  const isExcused = (command: Command | undefined) =>
    lineageOf(command).some((each) => excuses.some((pattern) => pattern.matches(each, "inOrder")));
  const byProgram = new Map<string, Command[]>();
  for (const command of scene.reading.commands) {
    if (!byProgram.get(command.program)?.push(command)) byProgram.set(command.program, [command]);
  }
  for (const rule of rules) {
    const { runs = [], file, call } = rule;
    const command = runs
      .flatMap((source) => commandsMatching(source, byProgram))
      .find((each) => isBreach(each, rule, scene) && !isExcused(each));
    const access = file && scene.reading.accesses.find((each) => file(each, scene) && !isExcused(each.by));
    if (command) yield { rule, reason: reasonFor(rule, command.program, command.script) };
    else if (access) yield { rule, reason: reasonFor(rule, access.path, access.by?.script) };
    else if (call?.(scene)) yield { rule, reason: rule.reason };
  }
}

/** A pattern is compiled only if the call runs one of its programs. */
function commandsMatching(source: string, byProgram: ReadonlyMap<string, Command[]>): Command[] {
  const [programs = ""] = source.split(" ", 1);
  const candidates = programs
    .split("|")
    .flatMap((name) => (name.includes("*") ? [...byProgram.keys()].filter((key) => fitsWildcard(name, key)) : name))
    .flatMap((program) => byProgram.get(program) ?? []);
  if (candidates.length === 0) return [];
  const pattern = new CommandPattern(source);
  return candidates.filter((command) => pattern.matches(command, "adjacent"));
}

function isBreach(command: Command, { when }: Rule, scene: Scene): boolean {
  const sorted = sortedArguments(command);
  const words = sorted.operands.map(({ word }) => word);
  return !HARMLESS.matches(command, "adjacent") && (when?.({ ...command, sorted, words }, scene) ?? true);
}

function reasonFor({ reason }: Rule, subject: string, script: string | undefined): string {
  const text = reason.replace("{}", () => shown(subject).slice(0, MAX_SUBJECT_CHARS));
  return script ? `${text} It stands in ${script}.` : text;
}
