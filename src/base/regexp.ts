// CEL's regular expressions are RE2's, and people also bring patterns from grep. JavaScript accepts most of what those
// add and takes it for plain letters, so that `[[:space:]]` or `\A` would silently never match.

const POSIX_CLASSES: Record<string, string> = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  ascii: "\\x00-\\x7f",
  blank: "\\t ",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-\\/:-@\\[-`\\{-~",
  space: "\\t-\\r ",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};

const ESCAPE = String.raw`\\(?:[pPx]\{[^}]*\}|[pP][A-Z]|[^])`;
const POSIX = String.raw`\[:\^?[a-z]+:\]`;
/** A `]` that comes first is a member of its class, but for JavaScript's `[^]`, which is any character. */
const CLASS = String.raw`\[\^\](?![^[]*\])|\[\^?\]?(?:${POSIX}|\\[^]|(?!${POSIX})[^\]\\])*\]`;
const TOKEN = new RegExp(
  String.raw`\\Q[^]*?(?:\\E|$)|${ESCAPE}|${CLASS}|\(\?P<|\(\?[imsU-]+[:)]|\{\d+(?:,\d*)?\}|[{}\]]`,
  "g",
);
const CLASS_TOKEN = new RegExp(String.raw`${POSIX}|\\[dDsSwW]-|${ESCAPE}|\]`, "g");
const LEADING_FLAGS = /^(\^|\\A)?\(\?([ims]+)\)/;

/** Compiles a pattern in RE2's or JavaScript's syntax. The error for one that cannot work gives the fix. */
export function regExpOf(pattern: string): RegExp {
  const [leading = "", anchor = "", flags = ""] = LEADING_FLAGS.exec(pattern) ?? [];
  const body = anchor + pattern.slice(leading.length);
  // Unicode mode refuses some of what JavaScript otherwise allows, so only a pattern that needs it gets it.
  const isUnicode = /(?<!\\)(?:\\\\)*\\(?:[pP][{A-Z]|x\{)/.test(body);
  const source = body.replace(TOKEN, translate);
  return new RegExp(source, [...new Set(flags)].join("") + (isUnicode ? "u" : ""));
}

function translate(token: string): string {
  if (token === "\\A") return "(?<![^])";
  if (token === "\\z") return "(?![^])";
  if (token === "(?P<") return "(?<";
  if (token.startsWith("\\Q")) return token.replace(/^\\Q|\\E$/g, "").replace(/[ -/:-@[-`{-~]/g, literal);
  if (token.startsWith("\\")) return translateEscape(token);
  if (token.startsWith("[")) return translateClass(token);
  if (token.startsWith("(?"))
    throw new SyntaxError(`${token} cannot be used. Start the pattern with (?i), (?m) or (?s), for all of it`);
  return token.length === 1 ? literal(token) : token;
}

function translateClass(token: string): string {
  if (new RegExp(`^${POSIX}$`).test(token)) throw new SyntaxError(`${token} needs two brackets. Write [${token}]`);
  const members = token.slice(1, -1).replace(CLASS_TOKEN, (member) => {
    if (member.startsWith("[:")) return posixClass(member);
    if (member === "]") return literal(member);
    return /^\\\w-$/.test(member) ? `${member.slice(0, 2)}\\-` : translateEscape(member);
  });
  return `[${members}]`;
}

function posixClass(token: string): string {
  const name = token.slice(2, -2);
  if (Object.hasOwn(POSIX_CLASSES, name)) return POSIX_CLASSES[name] ?? "";
  const names = Object.keys(POSIX_CLASSES).join(", ");
  const fix = name.startsWith("^") ? `Write [^[:${name.slice(1)}:]]` : `The classes are ${names}`;
  throw new SyntaxError(`${token} cannot be used. ${fix}`);
}

/** Escapes of other dialects, which JavaScript would take for their letters, and what to write for each. */
const FOREIGN_ESCAPES: Record<string, string> = { Z: "\\z", h: "[ \\t]", R: "\\r?\\n", C: ".", e: "\\x1b" };

function translateEscape(token: string): string {
  const letter = token.charAt(1);
  const name = token.slice(2).replace(/[{}]/g, "");
  if (letter === "a") return "\\x07";
  if (letter === "x" && name) return `\\u{${name}}`;
  if (/[pP]/.test(letter) && name) {
    const isNegated = (letter === "P") !== name.startsWith("^");
    return `\\${isNegated ? "P" : "p"}{${propertyOf(name.replace("^", ""))}}`;
  }
  if (Object.hasOwn(FOREIGN_ESCAPES, letter))
    throw new SyntaxError(`${token} cannot be used. Write ${FOREIGN_ESCAPES[letter]}`);
  return /[ -/:-@[-`{-~]/.test(letter) ? literal(letter) : token;
}

/** RE2 names a script alone, as in `\p{Greek}`. */
function propertyOf(name: string): string {
  try {
    new RegExp(`\\p{Script=${name}}`, "u");
    return `Script=${name}`;
  } catch {
    return name;
  }
}

const literal = (character: string): string => `\\x${character.charCodeAt(0).toString(16)}`;
