import type { Command } from "commander";
import { escapeLine } from "../../../base/text.js";
import { loadConfig } from "../../../config/load.js";
import { EVENTS } from "../../../protocol/events.js";
import { currentLocation, userStore } from "../../location.js";
import { FILES } from "./scripts.js";

type Candidate = [value: string, description?: string];

/** What may stand in place of the last word, as lines for a completion script. It is all read off the command tree. */
export async function complete(program: Command, typed: readonly string[]): Promise<string[]> {
  // bash splits `--flag=value` into three words; the other shells do not.
  const words = typed.slice(0, -1).filter((word) => word !== "=");
  const [, flag = "", current = ""] = /^(?:(--[\w-]+=)|=$)?(.*)$/s.exec(typed.at(-1) ?? "") ?? [];
  const found = await candidates(program, flag ? [...words, flag.slice(0, -1)] : words, current);
  if (found === FILES) return [FILES];
  const matching = found.filter(([value]) => value.startsWith(current));
  return [...new Map(matching.map(([value, about = ""]) => [value, about]))].map(
    ([value, about]) => `${escapeLine(flag + value)}\t${escapeLine(about)}`,
  );
}

async function candidates(program: Command, words: string[], current: string): Promise<Candidate[] | typeof FILES> {
  let command = program;
  let operands = 0;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const option = command.options.find(({ long, short }) => word === long || word === short);
    const child = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    if (option?.required && ++index === words.length)
      return valuesOf([option.name(), /<(\w+)/.exec(option.flags)?.[1] ?? ""], option.argChoices);
    if (child) [command, operands] = [child, 0];
    else if (!word.startsWith("-")) operands++;
  }
  const help = command.createHelp();
  if (current.startsWith("-"))
    return help.visibleOptions(command).map(({ long, short = "", description }) => [long ?? short, description]);
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((child) => [child.name(), help.subcommandDescription(child)]);
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined);
  return argument ? valuesOf([argument.name()], argument.argChoices) : [];
}

/** A value is completed by its choices, or else by what it or its option is called. */
async function valuesOf(names: string[], choices?: readonly string[]): Promise<Candidate[] | typeof FILES> {
  const is = (...kinds: string[]) => names.some((name) => kinds.includes(name.replace(/s$/, "")));
  if (choices) return choices.map((choice) => [choice]);
  if (is("file", "folder", "path")) return FILES;
  if (is("event")) return EVENTS.map(({ name, claudeName }) => [name, claudeName]);
  if (is("agent", "host")) return (await import("../../../agents/registry.js")).AGENTS.map((name) => [name]);
  if (is("recipe")) return (await import("../add/catalogue.js")).allRecipes().map((r) => [r.name, r.summary]);
  if (names[0] !== "id" && names[0] !== "hook") return [];
  const { hooks } = await loadConfig({ ...currentLocation(), inspect: true }, userStore(true));
  return hooks.map(({ id, event }) => [id, event]);
}
