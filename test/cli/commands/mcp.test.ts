import { randomUUID } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../support/loopback.js";
import { remoteMcp, saysHi } from "../../support/remote-mcp.js";
import { BIN, NODE, sandbox, texts, until } from "../../support/sandbox.js";
import { stdioServer } from "../../support/stdio-server.js";

/** An MCP server behind the SDK's authorization server. Each refresh token is good for one use. */
async function protectedServer(type = "http", server = {}) {
  const app = express();
  const { url } = await serve(app);
  const [clients, challenges, access, refresh] = [new Map(), new Map(), new Set(), new Set()];
  function issue() {
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID(), token_type: "Bearer" };
    access.add(tokens.access_token);
    refresh.add(tokens.refresh_token);
    return tokens;
  }
  const provider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient: (client) => (clients.set(client.client_id, client), client),
    },
    async authorize(_, { redirectUri, state, codeChallenge }, response) {
      const code = randomUUID();
      challenges.set(code, codeChallenge);
      response.redirect(`${redirectUri}?code=${code}&state=${state}`);
    },
    challengeForAuthorizationCode: async (_, code) => challenges.get(code),
    exchangeAuthorizationCode: async () => issue(),
    async exchangeRefreshToken(_, token) {
      if (!refresh.delete(token)) throw new InvalidGrantError("used");
      return issue();
    },
    async verifyAccessToken(token) {
      if (!access.has(token)) throw new InvalidTokenError("expired");
      return { token, clientId: "any", scopes: [], expiresAt: Date.now() / 1000 + 3600 };
    },
  };
  // The SDK's own token endpoint does not take this grant.
  app.post("/token", express.urlencoded(), ({ body }, response, next) => {
    if (body.grant_type !== "client_credentials") next();
    else if (body.client_id === "ci" && body.client_secret === "s3cret") response.json(issue());
    else response.status(401).json({ error: "invalid_client", error_description: `not ${body.client_secret}` });
  });
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL("/", url), resourceServerUrl: new URL(url) }));
  const resourceMetadataUrl = new URL("/.well-known/oauth-protected-resource/hook", url).href;
  app.all("/hook", requireBearerAuth({ verifier: provider, resourceMetadataUrl }), remoteMcp(type).handle);
  const box = sandbox();
  box.global(saysHi({ url, type, ...server }));
  return { box, clients, access, refresh };
}

async function logIn(box, browse = (address) => fetch(address)) {
  const { child, ended } = box.start(NODE, [BIN, "mcp", "login", "s"]);
  onTestFinished(() => void child.kill());
  let printed = "";
  child.stdout.on("data", (chunk) => (printed += chunk));
  await browse(new URL(await until(() => /http\S+(?=\n)/.exec(printed)?.[0])));
  return ended;
}

const expectToNeedLogin = ({ warnings }) => expect(warnings[0].message).toContain("run `hookrun mcp login s`");

test.each(["http", "sse"])("a login over %s lasts until the logout, in a warm session too", async (type) => {
  const { box, clients, access } = await protectedServer(type);
  const server = stdioServer(box);
  const ask = async () => (await server.ask({ event: "Stop", payload: {} })).response;
  expectToNeedLogin(await box.fire("Stop"));
  expect(clients.size).toBe(0);

  expect(await logIn(box)).toMatchObject({ exitCode: 0, stderr: "" });
  const folder = join(box.state, "logins");
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);
  expect(texts(await box.fire("Stop"))).toEqual(["hi"]);
  expect(texts(await ask())).toEqual(["hi"]);
  access.clear();
  expect(await ask()).toMatchObject({ warnings: [] });

  expect((await box.run(["mcp", "logout", "s"])).stdout).toBe("Logged out of s.\n");
  expectToNeedLogin(await ask());
});

test("calls at the same time refresh the token once, and a refused one needs a login", async () => {
  const { box, access, refresh } = await protectedServer();
  await logIn(box);
  access.clear();
  for (const response of await Promise.all([1, 2, 3, 4].map(() => box.fire("Stop"))))
    expect(response.warnings).toEqual([]);
  expect(access.size).toBe(1);
  access.clear();
  refresh.clear();
  expectToNeedLogin(await box.fire("Stop"));
});

test("a login turns away another's redirect, and reports a refusal", async () => {
  const { box } = await protectedServer();
  const ended = await logIn(box, async ({ searchParams }) => {
    const redirect = searchParams.get("redirect_uri");
    expect((await fetch(`${redirect}?code=x&state=other`)).status).toBe(400);
    await fetch(`${redirect}?error=access_denied&state=${searchParams.get("state")}`);
  });
  expect(ended).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("access_denied") });
});

test("a client's credentials need no login, and a wrong secret gets no stored token and is not shown", async () => {
  const { box, access } = await protectedServer("http", { oauth: { clientId: "ci", clientSecret: "${SECRET}" } });
  const fire = (SECRET) => box.fire("Stop", {}, { env: { SECRET } });
  for (let call = 0; call < 2; call++) expect(await fire("s3cret")).toMatchObject({ warnings: [] });
  expect(access.size).toBe(1);
  expect((await fire("wr0ng")).warnings[0].message).toContain("invalid_client: not $SECRET");
  expect((await fire(undefined)).warnings[0].message).toContain("SECRET is not set");
});

test("a secret does not go to another issuer", async () => {
  const { box, access } = await protectedServer("http", {
    oauth: { clientId: "ci", clientSecret: "s3cret", issuer: "https://login.test" },
  });
  expect([(await box.fire("Stop")).warnings[0].message, access.size]).toEqual([
    expect.stringContaining("login.test"),
    0,
  ]);
});

test.each([
  ["typo", "Name one of: s"],
  ["s", "is a program"],
])("a login to %s says what is wrong", async (name, message) => {
  const box = sandbox();
  box.global(saysHi({ command: "server" }));
  expect(await box.run(["mcp", "login", name])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
});
