/** As in Claude Code, a matcher of plain names is compared exactly; any other is an unanchored regular expression. */
export const isNameList = (matcher: string): boolean => /^[\w|, -]+$/.test(matcher);

export const isListed = (names: string, name: string): boolean =>
  names
    .replaceAll(",", "|")
    .split("|")
    .some((listed) => listed.trim() === name);

/** The parts of a Claude Code permission rule: `Bash(git push *)`, or a tool alone. */
export function parseRule(rule: string): { tool: string; pattern?: string } | undefined {
  const [, tool, pattern] = /^([\w*-]+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  return tool === undefined ? undefined : { tool, pattern };
}

/** Whether a list such as `[claude-code]` or `["!codex"]` admits a value: one plain entry must match, and no `!` entry. */
export function admits(list: readonly string[], matches: (entry: string) => boolean): boolean {
  const wanted = list.filter((entry) => !entry.startsWith("!"));
  return (
    (wanted.length === 0 || wanted.some(matches)) &&
    !list.some((entry) => entry.startsWith("!") && matches(entry.slice(1)))
  );
}

/** A rule's pattern, in which `*` stands for any text. */
export const wildcard = (pattern: string): RegExp =>
  new RegExp(`^${pattern.replace(/[.+?^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*")}$`, "s");
