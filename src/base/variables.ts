/** `${NAME}` and `${NAME:-default}`, as in an MCP config. */
export const BRACED_VARIABLE = /\$\{(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\}/g;

/** Headers also take a bare `$NAME`. URLs do not, because it would match query parameters such as `$filter`. */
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
