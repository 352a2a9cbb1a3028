import type { OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js";
import type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import type { Account, Login } from "./account.js";

/** What the SDK's `auth` reads and writes during one flow. It stores nothing: the caller saves `login`. */
export class Provider implements OAuthClientProvider {
  /** Where the user would have to go on. Nothing opens it. */
  authorizationUrl: URL | undefined;
  /** The authorization server has refused the client or its tokens. */
  wasRefused = false;
  /** Without this, the SDK registers no client. Only a login may. */
  saveClientInformation?: (client: OAuthClientInformationMixed) => void;
  state?: () => string;
  private verifier = "";

  constructor(
    private readonly account: Account,
    readonly login: Partial<Login>,
    /** Its absence tells the SDK to use the client's credentials. */
    readonly redirectUrl: string | undefined,
  ) {}

  get clientMetadata() {
    return {
      client_name: "hookrun",
      redirect_uris: this.redirectUrl === undefined ? [] : [this.redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
      scope: this.account.client.scopes,
    };
  }

  clientInformation(): OAuthClientInformationMixed | undefined {
    const { clientId, clientSecret, issuer } = this.account.client;
    return clientId === undefined ? this.login.client : { client_id: clientId, client_secret: clientSecret, issuer };
  }

  tokens(): OAuthTokens | undefined {
    return this.login.tokens;
  }

  saveTokens(tokens: OAuthTokens): void {
    this.login.tokens = tokens;
  }

  invalidateCredentials(): void {
    this.wasRefused = true;
    this.login.tokens = undefined;
  }

  prepareTokenRequest(scope?: string): URLSearchParams | undefined {
    if (this.redirectUrl !== undefined) return undefined;
    return new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) });
  }

  redirectToAuthorization(url: URL): void {
    this.authorizationUrl = url;
  }

  saveCodeVerifier(verifier: string): void {
    this.verifier = verifier;
  }

  codeVerifier(): string {
    return this.verifier;
  }
}

/** An OAuth error may have a code and no description. */
export const describeError = (error: unknown): string =>
  [(error as { errorCode?: string }).errorCode, (error as Error).message].filter(Boolean).join(": ");
