/** `${NAME}` and `${NAME:-default}`, as in an MCP config. */
export const BRACED_VARIABLE = /\$\{(?<name>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\}/g;

/** Headers also take a bare `$NAME`. URLs do not, because it would match query parameters such as `$filter`. */
export const HEADER_VARIABLE = new RegExp(`${BRACED_VARIABLE.source}|\\$(?<bare>[A-Za-z_]\\w*)`, "g");

/** Replaces each variable of a text by what `valueOf` makes of its name, its default and the result so far. */
export function replaceVariables(
  text: string,
  pattern: RegExp,
  valueOf: (name: string, fallback: string | undefined, before: string) => string,
): string {
  let [result, read] = ["", 0];
  for (const { 0: variable, index, groups = {} } of text.matchAll(pattern)) {
    result += text.slice(read, index);
    result += valueOf(groups.name ?? groups.bare ?? "", groups.fallback, result);
    read = index + variable.length;
  }
  return result + text.slice(read);
}
