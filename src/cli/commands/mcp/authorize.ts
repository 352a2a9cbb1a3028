import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { auth, extractWWWAuthenticateParams } from "@modelcontextprotocol/sdk/client/auth.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { codeOf } from "../../../base/errors.js";
import type { Account, Login } from "../../../handlers/mcp/oauth/account.js";
import { Provider } from "../../../handlers/mcp/oauth/provider.js";
import { Connections } from "../../../handlers/network/connections.js";
import { fetchOver } from "../../../handlers/network/fetch.js";
import { NoReply } from "../../../handlers/network/no-reply.js";

const REQUEST_TIMEOUT_MS = 30_000;
const LOGIN_TIMEOUT_MINUTES = 10;

/** Gets tokens: with the client's credentials, or else by a code that the user's browser brings to a loopback port. */
export async function authorize(account: Account, show: (address: URL) => void): Promise<Login> {
  const connections = new Connections(process.env, false);
  const fetchFn: FetchLike = (url, init) =>
    fetchOver(connections)(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  const listener = createServer();
  try {
    const { resourceMetadataUrl, scope } = await challengeOf(account, fetchFn);
    const options = {
      serverUrl: account.target.url,
      resourceMetadataUrl,
      scope: account.client.scopes ?? scope,
      fetchFn,
    };
    const redirect = account.isUnattended ? undefined : await listen(listener, account.client.callbackPort);
    const provider = new Provider(account, {}, redirect);
    const state = randomUUID();
    provider.state = () => state;
    if (account.client.clientId === undefined)
      provider.saveClientInformation = (client) => (provider.login.client = client);
    await auth(provider, options);
    if (provider.authorizationUrl) {
      show(provider.authorizationUrl);
      await auth(provider, { ...options, authorizationCode: await codeFrom(listener, state) });
    }
    return provider.login as Login;
  } catch (error) {
    throw error instanceof NoReply ? new Error(`there was no reply (${error.message}).`) : error;
  } finally {
    listener.close().closeAllConnections();
    await connections.end();
  }
}

/** A server's refusal says where its authorization server is described, and which scopes it wants. */
async function challengeOf({ target }: Account, fetch: FetchLike) {
  const headers = {
    ...target.headers,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  for (const init of [{ method: "POST", body: '{"jsonrpc":"2.0","id":0,"method":"ping"}' }, { method: "GET" }]) {
    const reply = await fetch(target.url, { ...init, headers });
    await reply.body?.cancel();
    if (reply.status === 401) return extractWWWAuthenticateParams(reply);
  }
  return {};
}

/** Returns the redirect address. */
async function listen(listener: Server, port = 0): Promise<string> {
  await once(listener.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new Error(`port ${port} cannot be used (${codeOf(error)}). Free it, or change oauth.callbackPort.`);
  });
  return `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
}

/** Any program or web page can reach the port, so a request without this login's `state` is turned away. */
function codeFrom(listener: Server, state: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const timeUp = () => reject(new Error(`it was not finished within ${LOGIN_TIMEOUT_MINUTES} minutes.`));
    setTimeout(timeUp, LOGIN_TIMEOUT_MINUTES * 60_000).unref();
    listener.on("request", (request, response) => {
      const query = new URLSearchParams(/\?.*/.exec(request.url ?? "")?.[0]);
      const code = query.get("code");
      response.setHeader("content-type", "text/plain; charset=utf-8");
      if (query.get("state") !== state)
        return void response.writeHead(400).end("This is not the login that hookrun waits for.\n");
      const refusal = [query.get("error") ?? "no code was given", query.get("error_description")].filter(Boolean);
      response.on("close", () => (code ? resolve(code) : reject(new Error(refusal.join(": ")))));
      response.end("You can close this page, and go back to the terminal.\n");
    });
  });
}
