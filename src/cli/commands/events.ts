import { Command } from "commander";
import { escapeLine } from "../../base/text.js";
import { EVENTS, resolveEvent, type EventSpec } from "../../protocol/events.js";
import { examples } from "../help.js";
import { currentFolder } from "../location.js";
import { samplePayload } from "../samples.js";
import { labelled } from "../terminal/labelled.js";
import { printJson, style } from "../terminal/style.js";
import { table, wrap } from "../terminal/table.js";

export const eventsCommand = (): Command =>
  new Command("events")
    .description("Show each event, and what a hook can do there")
    .argument("[event]", "show this event in full, with a sample payload")
    .option("--json", "print the events as JSON")
    .addHelpText("after", examples("hookrun events", "hookrun events PreToolUse"))
    .action(run);

function run(name: string | undefined, { json }: { json?: boolean }): void {
  const one = name === undefined ? undefined : resolveEvent(name);
  if (json) return printJson({ events: (one ? [one] : EVENTS).map(factsOf) });
  console.log(one ? detail(one) : overview());
}

function factsOf(event: EventSpec) {
  const { name, claudeName = [], aliases, deny = null, overrides, matches = null } = event;
  return {
    name,
    aliases: [claudeName, aliases].flat(),
    deny,
    overrides,
    matcher: matches,
    observer: event.observer === true,
    plain_context: event.plainContext === true,
    custom: event.custom === true,
    sample: samplePayload(name, currentFolder()),
  };
}

function overview(): string {
  const rows = EVENTS.map((event) => [
    style.cyan(event.name),
    style.dim(factsOf(event).aliases[0] ?? ""),
    powersOf(event),
  ]);
  const heading = ["EVENT", "ALSO", "A HOOK CAN"].map((text) => style.bold(text));
  const note = "Any other name is a custom event. `hookrun events EVENT` shows one in full.";
  return `${table([heading, ...rows])}\n\n${wrap(note)}`;
}

function powersOf({ observer, deny, isStop, overrides }: EventSpec): string {
  if (observer) return "observe";
  const changes = overrides.filter((key) => key !== "system_prompt_append").join(", ");
  const refusal = isStop ? `make it ${deny}` : deny?.replace("do not", "refuse the");
  return [refusal, changes && `change ${changes}`, "add context"].filter(Boolean).join("; ");
}

function detail(event: EventSpec): string {
  const { aliases, deny, overrides, matcher, sample } = factsOf(event);
  const context = event.plainContext ? 'plain stdout, or "context" in a JSON answer' : '"context" in a JSON answer';
  const facts = {
    "also called": aliases.join(", "),
    "deny means": deny ?? "nothing",
    "may override": overrides.join(", ") || "nothing",
    context: event.observer ? "none: hooks only observe" : context,
    "matcher tests": matcher ?? "nothing",
    "sample payload": JSON.stringify(sample, null, 2),
  };
  const lines = Object.entries(facts).map(([label, text]) => [style.dim(label), text] as const);
  return `${style.bold(escapeLine(event.name))}${event.custom ? " (a custom event)" : ""}\n${labelled(lines, 2)}`;
}
