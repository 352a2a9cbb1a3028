// Replaces secrets in a tool's result before the model sees it. The result keeps its shape, as agents require.
import { json } from "node:stream/consumers";

const MARK = "[REDACTED]";
const SECRET_NAME = String.raw`(?:secret|token|passw(?:or)?d|api_?key|access_?key|private_?key|secret_?key)`;

/** What a first group matches is kept. */
const PATTERNS = [
  /()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^]*?(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|$)/g,
  /()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g, // AWS
  /()\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,}|glpat-[\w-]{20,}|npm_[A-Za-z0-9]{36})/g,
  /()(?<![\w-])(?:sk-[\w-]{32,}|[sr]k_(?:live|test)_\w{16,}|xox[abeprs]-[\w-]{16,}|AIza[\w-]{35})/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g, // JSON Web Token
  /(:\/\/[^\s:/@]{0,200}:)[^\s/@$<{]{1,200}(?=@)/g, // the password in a URL
  /(\bAuthorization["']?: *["']?(?:Bearer|Basic|token) +)[\w.~+/=-]{12,}/gi,
  // NAME=value as in an environment, and a quoted value with a digit in it. `token = readToken()` is code, and stays.
  new RegExp(String.raw`(${SECRET_NAME.toUpperCase()}=["']?)(?![$<{[])[^\s"'()]{8,}(?=[\s"']|$)`, "g"),
  new RegExp(String.raw`(${SECRET_NAME}["']? ?[:=] ?["'])(?![$<{[])(?=[^\s"']{0,200}\d)[^\s"']{12,500}(?=["'])`, "gi"),
  /(aws_secret_access_key *= *|:_authToken=)[\w/+=-]{20,}/gi,
];

const SECRET_KEY = new RegExp(`${SECRET_NAME}$`, "i");
/** Cursors and the like, which a tool needs back. */
const HARMLESS_KEY = /page|next|continuation|cursor|sync/i;

let count = 0;

function redact(key, value) {
  if (typeof value !== "string") return value;
  const hide = (_, kept) => (count++, kept + MARK);
  if (SECRET_KEY.test(key) && !HARMLESS_KEY.test(key) && /^\S{8,}$/.test(value)) return hide(value, "");
  return PATTERNS.reduce((text, pattern) => text.replace(pattern, hide), value);
}

const { tool_response: result = null } = await json(process.stdin);
const redacted = JSON.parse(JSON.stringify(result), redact);
if (count > 0) {
  const context = `${MARK} stands for a secret that was removed from this result. Never write it into a file.`;
  console.log(JSON.stringify({ overrides: { tool_response: redacted }, context, summary: `Redacted ${count}` }));
}
