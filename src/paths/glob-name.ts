import picomatch from "picomatch";
import { IGNORES_CASE, sameText } from "./names.js";

/** One name of a glob: what stands between two slashes. */
export interface GlobName {
  /** The name that it spells out. Absent if it has a `*` or a `?`. */
  text?: string;
  /** It matches `text` and nothing else. */
  isPlain: boolean;
  matches(name: string): boolean;
}

/** No file system has longer names, and a wildcard could take more than linear time on one. */
const MAX_NAME_CHARS = 1024;
/** Parentheses with no operator and no alternatives, as in `(admin)`, and the brackets of `[...slug]`. */
const ONLY_TEXT = /(?<![?*+@!\\])\([^()|\\]*\)(?![?+])|\[\[\.{3}[^\]]*\]\]|\[\.{3}[^\]]*\]/g;
const BRACKETS_OR_GROUP = /(?<!\\)(\[.+\]|\(.*\))/s;
const ANY_CHARACTER = "(?:[\\ud800-\\udbff][\\udc00-\\udfff]|.)";
/** With `s`, a wildcard also matches a line break in a name. */
const FLAGS = IGNORES_CASE ? "is" : "s";

/** Brackets and parentheses are read both ways, as syntax and as text, so that `[id]` matches the folder of that name. */
export function compileName(source: string): GlobName {
  const tokens = source.match(/\\.|\*+|./gs) ?? [];
  const text = tokens.some((token) => /^[*?]/.test(token)) ? undefined : source.replace(/\\(.)/gs, "$1");
  const escaped = source.replace(ONLY_TEXT, (found) => found.replace(found[0] === "(" ? /[()]/g : /[[\]]/g, "\\$&"));
  const asSyntax = BRACKETS_OR_GROUP.test(escaped) ? compileWhole(escaped) : undefined;
  if (text !== undefined && !asSyntax) return { text, isPlain: true, matches: (name) => sameText(name, text) };
  const asText = new RegExp(`^${tokens.map(expressionOf).join("")}$`, FLAGS);
  return {
    text,
    isPlain: false,
    matches: (name) => name.length <= MAX_NAME_CHARS && (asText.test(name) || (asSyntax?.(name) ?? false)),
  };
}

/** picomatch's reading of a glob. `posix` makes `[!a]` a negation, and a quote is escaped because picomatch drops it. */
export const compileWhole = (glob: string): ((path: string) => boolean) =>
  picomatch(
    glob.replace(/\\.|"/gs, (token) => (token === '"' ? '\\"' : token)),
    { dot: true, posix: true, nonegate: true, flags: FLAGS },
  );

function expressionOf(token: string): string {
  if (token.startsWith("*")) return ".*";
  return token === "?" ? ANY_CHARACTER : token.slice(-1).replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
}
