import { createHash } from "node:crypto";
import type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import type { Env } from "../../../base/env.js";
import type { OAuthClient, RemoteServer } from "../../../protocol/hook.js";
import { stateFolder } from "../../../state/folders.js";
import { anyObject, fields, optional } from "../../../state/shape.js";
import { Store, type Format } from "../../../state/store.js";
import type { HttpTarget, Variables } from "../../endpoint.js";

/** `client` is the one that the login has registered. A client from the config is never stored. */
export interface Login {
  tokens: OAuthTokens;
  client?: OAuthClientInformationMixed;
}

const LOGINS: Format<Login> = {
  area: "logins",
  version: 1,
  shape: fields({ tokens: anyObject<OAuthTokens>, client: optional(anyObject<OAuthClientInformationMixed>) }),
};

/** This user's standing with one remote MCP server. The login is read from disk each time, so a logout counts at once. */
export class Account {
  readonly store: Store;
  readonly key: string;

  constructor(
    readonly name: string,
    readonly target: HttpTarget,
    /** With its variables filled in. */
    readonly client: OAuthClient,
    readonly variables: Variables,
    env: Env,
  ) {
    this.store = new Store(stateFolder(env));
    // A token goes only to the address for which it was given, and only to a call that names the same client.
    const { clientId, clientSecret, scopes, issuer } = client;
    const identity = JSON.stringify([
      name,
      target.url.origin,
      target.url.pathname,
      clientId,
      clientSecret,
      scopes,
      issuer,
    ]);
    this.key = createHash("sha256").update(identity).digest("hex");
  }

  /** It gets its tokens with its client's credentials, and needs no person. */
  get isUnattended(): boolean {
    return this.client.clientSecret !== undefined && this.client.callbackPort === undefined;
  }

  read(): Login | undefined {
    return this.store.read(LOGINS, this.key);
  }

  save(login: Login): boolean {
    return this.store.write(LOGINS, this.key, login);
  }

  forget(): boolean {
    return this.store.remove(LOGINS, this.key);
  }
}

/** Undefined for a server whose config brings its own Authorization header. */
export function accountOf(
  name: string,
  { oauth = {} }: RemoteServer,
  target: HttpTarget,
  variables: Variables,
  env: Env,
): Account | undefined {
  if (Object.keys(target.headers).some((header) => header.toLowerCase() === "authorization")) return undefined;
  const [clientId, clientSecret, scopes, issuer] = [oauth.clientId, oauth.clientSecret, oauth.scopes, oauth.issuer].map(
    (text) => variables.fill(text ?? "") || undefined,
  );
  variables.mask(clientSecret ?? "", "***");
  return new Account(name, target, { ...oauth, clientId, clientSecret, scopes, issuer }, variables, env);
}
