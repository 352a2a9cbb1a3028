import { unescape } from "node:querystring";
import type { Env } from "../base/env.js";
import { BRACED_VARIABLE, HEADER_VARIABLE, replaceVariables } from "../base/variables.js";
import type { Endpoint } from "../protocol/hook.js";
import { failed, type AttemptResult } from "../protocol/outcome.js";

/** The variables that hookrun sets. They hold text from the payload or the file system, never a piece of an address. */
const TEXT_VARIABLE =
  /^(HOOKRUN_(EVENT|HOOK_ID|SESSION_ID|HOST|CHAIN)|(?<path>HOOKRUN_(FILE|CONFIG_DIR)|(HOOKRUN|CLAUDE)_(PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)))$/;
const PAST_THE_HOST = /^https?:\/\/[^/\\?#]+[/\\?#]/i;

/** Makes one of those variables fit for its place. `before` is the text up to it, with its variables filled in. */
type Encode = (value: string, place: { name: string; before: string; isPath: boolean }) => string;

/** Fills environment variables into what a hook sends, and keeps their values out of what it reports. */
export class Variables {
  /** What stands in a message for each value that was sent. */
  private readonly masks = new Map<string, string>();
  private unset: string | undefined;

  constructor(
    private readonly env: Env,
    private readonly allowed?: readonly string[],
  ) {}

  readonly fill = (text: string, pattern = BRACED_VARIABLE, encode?: Encode): string =>
    replaceVariables(text, pattern, (name, fallback, before) => {
      // With `allowedEnvVars`, Claude Code's rule applies: a variable that is not listed, or not set, is empty.
      const value = this.allowed?.includes(name) === false ? undefined : this.env[name];
      if (value === undefined && fallback === undefined && !this.allowed) this.unset ??= name;
      if (!value) return fallback ?? "";
      const own = TEXT_VARIABLE.exec(name);
      const sent = own && encode ? encode(value, { name, before, isPath: own.groups?.path !== undefined }) : value;
      for (const form of [value, sent]) this.mask(form, `$${name}`);
      return sent;
    });

  mask(secret: string, shown: string): void {
    if (secret !== "" && !this.masks.has(secret)) this.masks.set(secret, shown);
  }

  /** The failure of a hook that has named a variable that is not set. */
  missing(): AttemptResult | undefined {
    return this.unset === undefined
      ? undefined
      : failed(
          "launch",
          `could not start: the variable ${this.unset} is not set`,
          `Set it, or write \${${this.unset}:-}.`,
        );
  }

  /** The start of a server's error text, with each variable value that it echoes replaced by the variable's name. */
  quote(text: string): string | undefined {
    const hidden = [...this.masks].reduce(
      (rest, [secret, shown]) => rest.replaceAll(secret.trim() || secret, () => shown),
      text,
    );
    return hidden.trim().slice(0, 500) || undefined;
  }
}

export interface HttpTarget {
  url: URL;
  headers: Record<string, string>;
}

/** The address and headers to send, or the failure that keeps them from being sent. */
export function targetOf(endpoint: Endpoint, variables: Variables): HttpTarget | AttemptResult {
  let inHost: string | undefined;
  const address = variables.fill(endpoint.url, BRACED_VARIABLE, (value, place) => {
    const encoded = encodeInAddress(value, place);
    if (!PAST_THE_HOST.test(place.before + encoded.charAt(0))) inHost ??= place.name;
    return encoded;
  });
  const headers = Object.entries(endpoint.headers).map(
    ([name, value]) => [name, variables.fill(value, HEADER_VARIABLE, encodeInHeader).trim()] as const,
  );
  const missing = variables.missing();
  if (missing) return missing;
  if (inHost !== undefined)
    return failed(
      "launch",
      `could not start: ${inHost} would be part of its url's host`,
      "Move it to the path or the query.",
    );
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    return failed("launch", "could not start: its url is not an HTTP address", "Check the variables that it names.");
  const bad = headers.find(([, value]) => /[^\t\x20-\x7e\x80-\xff]/.test(value));
  if (bad)
    return failed(
      "launch",
      `could not start: its header ${bad[0]} holds a line break or another character that HTTP forbids`,
    );
  const url = new URL(address);
  // No encoding keeps a segment of "." or "..": clients and servers resolve "%2E%2E" too. Such a segment shows in that
  // the path is shorter than it is with other characters in place of the dots.
  const undotted = variables.fill(endpoint.url, BRACED_VARIABLE, (value, place) =>
    encodeInAddress(value.replaceAll(".", "_"), place),
  );
  if (new URL(undotted).pathname.length !== url.pathname.length)
    return failed(
      "launch",
      'could not start: the payload would put "." or ".." into its url\'s path',
      "Move the variable to the query.",
    );
  const login = headers.some(([name]) => name.toLowerCase() === "authorization") ? {} : loginOf(url, variables);
  // `fetch` refuses an address with a password, and quotes it in its error.
  url.username = url.password = "";
  return { url, headers: { ...login, ...Object.fromEntries(headers) } };
}

/** A value is one segment or parameter. A path that follows no slash, as in `/files${HOOKRUN_FILE}`, keeps its own. */
const encodeInAddress: Encode = (value, { before, isPath }) => {
  const keepsSlashes = isPath && value.startsWith("/") && !/[?#]|[/=]$/.test(before);
  return keepsSlashes ? value.split("/").map(percentEncode).join("/") : percentEncode(value);
};

const encodeInHeader: Encode = (value) => value.replace(/[^ -$&-~]+/g, percentEncode);

/** The trip through UTF-8 replaces a lone surrogate, on which encodeURIComponent throws. */
const percentEncode = (text: string): string => encodeURIComponent(Buffer.from(text).toString());

/** The header for the user name and password of an address. */
function loginOf({ username, password }: URL, variables: Variables): Record<string, string> {
  if (username === "" && password === "") return {};
  const token = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString("base64");
  for (const secret of [token, password, unescape(password)]) variables.mask(secret, "***");
  return { authorization: `Basic ${token}` };
}
