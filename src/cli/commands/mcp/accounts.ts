import type { Env } from "../../../base/env.js";
import { loadConfig } from "../../../config/load.js";
import { targetOf, Variables } from "../../../handlers/endpoint.js";
import { accountOf, type Account } from "../../../handlers/mcp/oauth/account.js";
import { HookrunError } from "../../../protocol/errors.js";
import type { McpServer } from "../../../protocol/hook.js";
import { currentLocation, userStore } from "../../location.js";

/** An address may name these in its query, which is no part of an account. */
const OUTSIDE_A_CALL = Object.fromEntries(
  ["EVENT", "HOOK_ID", "SESSION_ID", "HOST", "FILE"].map((name) => [`HOOKRUN_${name}`, ""]),
);

/** The accounts of the servers with this name in the trusted layers. Each layer and plugin may define its own. */
export async function accountsNamed(name: string, options: { config?: string }): Promise<Account[]> {
  const { layers } = await loadConfig(currentLocation(options), userStore(true));
  const trusted = layers.filter(({ trust }) => trust !== "untrusted");
  const called = trusted
    .flatMap(({ hooks }) => hooks)
    .flatMap(({ action, env }) =>
      action.kind === "mcp" && action.via ? { name: action.server, server: action.via, env } : [],
    );
  const uncalled = trusted
    .flatMap(({ version }) => version?.compiled.servers ?? [])
    .filter((spec) => !called.some((other) => other.name === spec.name))
    .map((spec) => ({ ...spec, env: {} }));
  const all = [...called, ...uncalled];
  const named = all.filter((each) => each.name === name);
  if (named.length === 0) {
    const known = [...new Set(all.map((each) => each.name))].join(", ");
    const fix =
      trusted.length < layers.length
        ? "If this workspace defines it, run `hookrun trust` first."
        : known
          ? `Name one of: ${known}.`
          : "Run this in the project that defines it, or give --config.";
    throw new HookrunError("config", `mcpServers has no server "${name}" here. ${fix}`);
  }
  const found = named.map(({ server, env }) =>
    accountOrReason(name, server, { ...process.env, ...OUTSIDE_A_CALL, ...env }),
  );
  const accounts = found.filter((each) => typeof each !== "string");
  if (accounts.length === 0) throw new HookrunError("config", `The server "${name}" ${found[0] as string}`);
  return [...new Map(accounts.map((account) => [account.key, account])).values()];
}

function accountOrReason(name: string, server: McpServer, env: Env): Account | string {
  if (!("url" in server)) return "is a program, and has no login. Give it its secrets in env.";
  const variables = new Variables(env);
  const target = targetOf(server, variables);
  const account = "url" in target ? accountOf(name, server, target, variables, env) : undefined;
  const { failure } = ("url" in target ? variables.missing() : target) ?? {};
  if (failure) return `${failure.cause}. ${failure.detail ?? ""}`.trim();
  return account ?? "has an Authorization header or a password in its config. Remove that to use a login.";
}
