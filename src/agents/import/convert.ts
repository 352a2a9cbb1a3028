import { listOf, objectOf, stringOf, withoutNullish, type JsonObject } from "../../base/json.js";
import { withoutPassword } from "../../base/text.js";
import type { JsonPath, JsonText } from "../../config/edit/json-text.js";
import { namesIn } from "../../config/patterns.js";
import { eventNamed } from "../../protocol/events.js";
import type { Adapter } from "../adapter.js";
import type { Dialect } from "./dialects.js";

/** One of an agent's own hooks: as an entry of hookrun's config, or with the reason why it stays where it is. */
export type FoundHook = { native: string; what: string; path: JsonPath } & (
  { event: string; entry: JsonObject; written: WrittenHook } | { why: string }
);

/** Every hook in an agent's file, in order, except those that call hookrun. */
export function hooksIn(json: JsonText, adapter: Adapter, dialect: Dialect): FoundHook[] {
  return Object.entries(objectOf(json.get(["hooks"]))).flatMap(([native, groups]) =>
    listOf(groups)
      .map(objectOf)
      .flatMap((group, at): FoundHook[] => {
        const path = ["hooks", native, at];
        if (!Array.isArray(group.hooks))
          return [{ native, what: JSON.stringify(group), path, why: `it has no "hooks" list, so it never ran` }];
        return group.hooks.map(objectOf).flatMap((handler, index) => {
          const what =
            stringOf(
              handler.command ?? (typeof handler.url === "string" ? withoutPassword(handler.url) : handler.prompt),
            ) ?? JSON.stringify(handler);
          if (/hookrun\S* fire /.test([what, ...listOf(handler.args)].join(" "))) return [];
          const converted = convert({ native, group, handler }, adapter, dialect);
          return { native, what, path: [...path, "hooks", index], ...converted };
        });
      }),
  );
}

/** A hook as it stands in an agent's settings. */
export interface WrittenHook {
  native: string;
  group: JsonObject;
  handler: JsonObject;
}

function convert({ native, group, handler }: WrittenHook, adapter: Adapter, dialect: Dialect) {
  const agentEvent = Object.hasOwn(adapter.events, native) ? adapter.events[native] : undefined;
  const command = stringOf(handler.command);
  if (handler.type !== "command" || command === undefined) return { why: "it is not a command hook" };
  if (agentEvent?.event === undefined) return { why: "no other agent has this event" };
  if (agentEvent.connect) return { why: `it reads and answers in ${adapter.title}'s own format for model calls` };
  if (handler.asyncRewake) return { why: "hookrun cannot wake the agent, as asyncRewake does" };
  const timeout = typeof handler.timeout === "number" && handler.timeout > 0 ? handler.timeout : undefined;
  const milliseconds = Math.round(dialect.timeoutMs(timeout, native));
  const entry = withoutNullish({
    id: stringOf(handler.name)?.replace(/[^\w.-]+/g, "-"),
    matcher: matcherOf(stringOf(group.matcher), agentEvent.event, dialect),
    command: commandOf(command, dialect),
    ...Object.fromEntries(dialect.kept.map((key) => [key, handler[key]])),
    execution: handler.async ? "non-blocking" : group.sequential ? "sequential" : "parallel",
    ...(milliseconds % 1000 === 0 && milliseconds < 1_000_000
      ? { timeout: milliseconds / 1000 }
      : { timeoutMs: milliseconds }),
  });
  return { event: agentEvent.event, entry, written: { native, group, handler } };
}

/** Renames the agent's variables. It also quotes them, as Gemini does for a hook before the shell sees it. */
function commandOf(command: string, { variables = {} }: Dialect): string {
  const renamed = command.replace(
    /(?<=\$\{?)\w+/g,
    (name) => (Object.hasOwn(variables, name) && variables[name]) || name,
  );
  // Quotes nest inside a substitution, which this does not follow.
  if (renamed.includes('"$(')) return renamed;
  return renamed.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$(\w+)/g, (text, name: string) =>
    Object.values(variables).includes(name) ? `"${text}"` : text,
  );
}

/** A matcher that takes the same calls once tools have Claude Code's names. */
function matcherOf(matcher: string | undefined, event: string, { tools, partialMatch }: Dialect): string | undefined {
  const field = eventNamed(event).matches;
  // Agents ignore a matcher on an event that has nothing to match.
  if (!matcher || matcher === "*" || field === undefined) return undefined;
  if (field !== "tool_name") return matcher === "ToolPermission" ? "permission_prompt" : matcher;
  const names = namesIn(matcher);
  const matches = (tool: string) => (names && !partialMatch ? names.includes(tool) : searches(matcher, tool));
  const renamed = Object.entries(tools).flatMap(([tool, [name]]) => (matches(tool) ? name.split("|") : []));
  const others = (names?.filter((name) => !Object.hasOwn(tools, name)) ?? [matcher]).map((pattern) =>
    pattern.replace(/\bmcp_([a-z\d-]+)_/gi, "mcp__$1__"),
  );
  return [...new Set([...renamed, ...others])].join("|");
}

function searches(pattern: string, text: string): boolean {
  try {
    return new RegExp(pattern).test(text);
  } catch {
    return false;
  }
}
