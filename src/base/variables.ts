/** `${NAME}` and `${NAME:-default}`, as in an MCP config. */
export const BRACED_VARIABLE = /\$\{(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\}/g;

/** In a header, also `$NAME`. In an address that would catch parameters such as `$filter`. */
export const HEADER_VARIABLE = new RegExp(`${BRACED_VARIABLE.source}|\\$(?<bare>[A-Za-z_]\\w*)`, "g");

/** Replaces each variable of a text by what `valueOf` makes of its name and default. */
export const replaceVariables = (
  text: string,
  pattern: RegExp,
  valueOf: (name: string, fallback?: string) => string,
): string =>
  text.replace(pattern, (...match: unknown[]) => {
    const { name, bare, fallback } = match.at(-1) as Record<string, string | undefined>;
    return valueOf(name ?? bare ?? "", fallback);
  });
