import type { Env } from "../base/env.js";
import { BRACED_VARIABLE, HEADER_VARIABLE, replaceVariables } from "../base/variables.js";
import type { Endpoint } from "../protocol/hook.js";
import { failed, type AttemptResult } from "../protocol/outcome.js";

/** Fills environment variables into what a hook sends, and keeps their values out of what it reports. */
export class Variables {
  private readonly used = new Map<string, string>();
  private unset: string | undefined;

  constructor(
    private readonly env: Env,
    private readonly allowed?: readonly string[],
  ) {}

  readonly fill = (text: string, pattern = BRACED_VARIABLE): string =>
    replaceVariables(text, pattern, (name, fallback) => {
      // With `allowedEnvVars`, Claude Code's rule applies: a variable that is not listed, or not set, is empty.
      const value = this.allowed?.includes(name) === false ? undefined : this.env[name];
      if (value) this.used.set(name, value);
      else if (value === undefined && fallback === undefined && !this.allowed) this.unset ??= name;
      return value || (fallback ?? "");
    });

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
    const hidden = [...this.used].reduce(
      (rest, [name, value]) => rest.replaceAll(value.trim() || value, () => `$${name}`),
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
  const address = variables.fill(endpoint.url);
  const headers = Object.entries(endpoint.headers).map(
    ([name, value]) => [name, variables.fill(value, HEADER_VARIABLE).trim()] as const,
  );
  const missing = variables.missing();
  if (missing) return missing;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    return failed("launch", "could not start: its url is not an HTTP address", "Check the variables that it names.");
  const bad = headers.find(([, value]) => /[^\t\x20-\x7e\x80-\xff]/.test(value));
  if (bad)
    return failed(
      "launch",
      `could not start: its header ${bad[0]} holds a line break or another character that HTTP forbids`,
    );
  return { url: new URL(address), headers: Object.fromEntries(headers) };
}
