import type { JsonObject } from "../../base/json.js";
import { BRACED_VARIABLE, HEADER_VARIABLE, replaceVariables } from "../../base/variables.js";
import type { Headers } from "../../generated/config.js";
import { isServerConfig, keysOfServerConfig } from "../../generated/validate-config.js";
import type { Endpoint } from "../../protocol/hook.js";
import type { Report } from "../problem.js";
import { asTexts, Checker } from "./checker.js";
import { checkedScriptsOf } from "./scripts.js";
import type { ServerSpec } from "./spec.js";

/** The servers of an `mcpServers` section. A bad one is reported and left out, and the hooks that call it fail. */
export function compileServers(section: JsonObject, report: Report): ServerSpec[] {
  const outer = new Checker(report, ["mcpServers"]);
  return Object.entries(section).flatMap(([name, value]): ServerSpec[] => {
    const check = new Checker(report, ["mcpServers", name]);
    const valid = check.valid(isServerConfig, keysOfServerConfig, outer.object(name, value));
    const { command, args = [], env, cwd, url, headers, type, oauth } = valid;
    for (const key of (url === undefined ? ["headers", "oauth"] : ["args", "env", "cwd"]).filter(
      (each) => each in valid,
    ))
      check.warn(key, `${key} has no effect without ${url === undefined ? "url" : "command"}. Remove it.`);
    if (check.errors.length === 0 && (command === undefined) === (url === undefined))
      check.error([], `the server "${name}" needs either command or url. Give it one of the two.`);
    if (oauth?.clientSecret !== undefined && oauth.clientId === undefined)
      check.error("oauth", "oauth has a clientSecret but no clientId. Add the id of that client.");
    const server =
      url === undefined
        ? { command: command ?? "", args: args.map(String), env: asTexts(env), cwd }
        : {
            ...compileEndpoint(url, headers, check),
            ...(type === "sse" && { sse: true as const }),
            ...(oauth && { oauth }),
          };
    const scripts = "url" in server ? [] : checkedScriptsOf(server, env, check);
    return check.errors.length > 0 ? [] : [{ name, server, scripts }];
  });
}

/** Checks the address and headers of a hook or a server. No message quotes a value, which may be a secret. */
export function compileEndpoint(
  url: string,
  given: Headers | undefined,
  check: Checker,
  allowedEnvVars?: string[],
): Endpoint {
  const headers = asTexts(given);
  const sample = replaceVariables(url.trim(), BRACED_VARIABLE, () => "1");
  if (!url.startsWith("${") && !(/^https?:\/\//i.test(sample) && URL.canParse(sample)))
    check.error("url", "url is not an HTTP address. Write one such as https://example.com/hook.");
  for (const [header, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(header))
      check.error(["headers", header], `"${header}" is not the name of a header. Write one such as Authorization.`);
    replaceVariables(value, HEADER_VARIABLE, (name) => {
      if (allowedEnvVars?.includes(name) === false)
        check.warn(
          ["headers", header],
          `${header} names $${name}, which is sent as empty. Add ${name} to allowedEnvVars.`,
        );
      return "";
    });
  }
  return { url: url.trim(), headers, allowedEnvVars };
}
