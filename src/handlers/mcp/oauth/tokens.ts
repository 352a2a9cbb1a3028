import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Account } from "./account.js";
import { NotAuthorized } from "./not-authorized.js";

/** Adds the account's token to each request. A request that gets 401 was not acted on, and is sent with a new token. */
export function withTokens(fetch: FetchLike, account: Account): FetchLike {
  return async (url, init) => {
    const send = (token: string | undefined) => {
      const headers = new Headers(init?.headers);
      if (token !== undefined) {
        account.variables.mask(token, "***");
        headers.set("authorization", `Bearer ${token}`);
      }
      return fetch(url, { ...init, headers });
    };
    const token = account.read()?.tokens.access_token;
    const reply = await send(token);
    if (reply.status !== 401 || init?.method === "DELETE") return reply;
    // A server that takes a key in some other header has its own words for a wrong one.
    const asksForToken = /\bbearer\b/i.test(reply.headers.get("www-authenticate") ?? "");
    if (!asksForToken && !token && !account.client.clientId && Object.keys(account.target.headers).length > 0)
      return reply;
    await reply.body?.cancel();
    if (!token && !account.isUnattended) throw new NotAuthorized(account.name);

    const { renewToken } = await import("./renew.js");
    const second = await send(await renewToken(account, token, reply, fetch, init?.signal));
    if (second.status !== 401 || account.isUnattended) return second;
    await second.body?.cancel();
    throw new NotAuthorized(account.name);
  };
}
