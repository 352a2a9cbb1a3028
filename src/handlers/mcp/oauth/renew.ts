import { setTimeout as sleep } from "node:timers/promises";
import { auth, extractWWWAuthenticateParams } from "@modelcontextprotocol/sdk/client/auth.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { lock } from "proper-lockfile";
import { codeOf } from "../../../base/errors.js";
import type { Account } from "./account.js";
import { loginCommand, NotAuthorized } from "./not-authorized.js";
import { describeError, Provider } from "./provider.js";

const STALE_LOCK_MS = 3000;
const LOCK_POLL_MS = 25;
/** The SDK refreshes a token only for a client that has a redirect address. A call never uses it. */
const UNUSED_REDIRECT = "http://127.0.0.1/callback";

/** Gets a token in place of the one that `challenge` has refused, and stores it. Rejects with `NotAuthorized`. */
export async function renewToken(
  account: Account,
  refused: string | undefined,
  challenge: Response,
  fetchFn: FetchLike,
  signal: AbortSignal | null | undefined,
): Promise<string> {
  const unlock = await lockLogin(account, signal);
  try {
    const login = account.read();
    if (login && login.tokens.access_token !== refused) return login.tokens.access_token;
    const { name, isUnattended, variables } = account;
    if (!isUnattended && !login?.tokens.refresh_token) throw new NotAuthorized(name);
    variables.mask(login?.tokens.refresh_token ?? "", "***");

    const provider = new Provider(account, { ...login }, isUnattended ? undefined : UNUSED_REDIRECT);
    const { resourceMetadataUrl } = extractWWWAuthenticateParams(challenge);
    let problem = "Its authorization server did not refresh the token.";
    const result = await auth(provider, { serverUrl: account.target.url, resourceMetadataUrl, fetchFn }).catch(
      (error: unknown) => void (problem = variables.quote(describeError(error)) ?? problem),
    );
    const { tokens, client } = provider.login;
    if (result === "AUTHORIZED" && tokens) {
      account.save({ tokens, client });
      return tokens.access_token;
    }
    if (isUnattended) throw new NotAuthorized(name, `Check its oauth keys: ${problem}`);
    if (!provider.wasRefused) throw new NotAuthorized(name, `${problem} If that lasts, run ${loginCommand(name)}.`);
    account.forget();
    throw new NotAuthorized(name);
  } finally {
    await unlock?.().catch(() => {});
  }
}

/**
 * A refresh token is often good for one use, and a second use ends the login. So calls renew it one at a time, in all
 * processes. The store's own lock would block the thread. Undefined where the state folder takes no lock.
 */
async function lockLogin({ store, key }: Account, signal: AbortSignal | null | undefined) {
  const options = { realpath: false, stale: STALE_LOCK_MS, onCompromised() {} };
  for (;;) {
    try {
      return await lock(`${store.folderOf("logins")}/${key}`, options);
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") return undefined;
    }
    await sleep(LOCK_POLL_MS, undefined, { signal: signal ?? undefined });
  }
}
