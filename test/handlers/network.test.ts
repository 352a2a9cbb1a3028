import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { proxyFor } from "../../src/handlers/network/proxy.js";
import { serve } from "../support/loopback.js";
import { remoteMcp, saysHi } from "../support/remote-mcp.js";
import { codes, sandbox, texts, until } from "../support/sandbox.js";
import { stdioServer } from "../support/stdio-server.js";

function configured(config) {
  const box = sandbox();
  box.global(config);
  return box;
}
const posting = (url, timeout = 30) => configured({ hooks: { Stop: { url, timeout, output: "context" } } });

function served(box) {
  const server = stdioServer(box);
  return async (env = {}) => (await server.ask({ event: "Stop", payload: {}, env })).response;
}

describe("an HTTP hook under a server", () => {
  test("reuses its connection, and makes another when that is closed", async () => {
    const sockets = new Set();
    const { url } = await serve((request, response) => (sockets.add(request.socket), response.end("hi")));
    const fire = served(posting(url));
    for (let call = 0; call < 3; call++) await fire();
    expect(sockets.size).toBe(1);
    for (let call = 0; call < 30; call++) {
      for (const socket of sockets) socket.destroy();
      expect(await fire()).toMatchObject({ warnings: [] });
    }
  });

  test("does not send again what has arrived", async () => {
    let requests = 0;
    const { url } = await serve((request, response) => (++requests === 1 ? response.end() : request.socket.destroy()));
    const fire = served(posting(url));
    await fire();
    expect([codes(await fire()), requests]).toEqual([["service"], 2]);
  });
});

describe.each([
  ["http", undefined],
  ["sse", "sse"],
  ["sse", undefined],
])("an MCP server over %s, with the type %s,", (speaks, type) => {
  test("answers a one-shot call", async () => {
    const { url } = await serve(remoteMcp(speaks).handle);
    expect(texts(await configured(saysHi({ url, type })).fire("Stop"))).toEqual(["hi"]);
  });

  test("keeps its session, and makes another when that is forgotten or closed", async () => {
    const remote = remoteMcp(speaks);
    const sockets = new Set();
    const { url } = await serve((request, response) => (sockets.add(request.socket), remote.handle(request, response)));
    const fire = served(configured(saysHi({ url, type })));
    const expectHi = async () => expect(await fire()).toMatchObject({ warnings: [], hooks: [{ status: "ok" }] });
    for (let call = 0; call < 30; call++) await expectHi();
    expect(remote.opened).toBe(1);
    expect(sockets.size).toBeLessThan(8);
    remote.sessions.clear();
    await expectHi();
    expect(remote.opened).toBe(2);
    for (const socket of sockets) socket.destroy();
    await expectHi();
  });

  test("that is not there is reported", async () => {
    const { url } = await serve((_, response) => response.writeHead(404).end());
    expect((await configured(saysHi({ url, type })).fire("Stop")).warnings[0].message).toContain("HTTP 404");
  });
});

describe("a proxy", () => {
  async function listening(server) {
    const sockets = new Set();
    server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => (sockets.forEach((socket) => socket.destroy()), void server.close()));
    return `127.0.0.1:${server.address().port}`;
  }

  /** Passes every request to `url`, whichever host it names. */
  async function proxyTo(url, onTunnel = (socket) => socket.end("HTTP/1.1 407 Log in\r\n\r\n")) {
    const seen = [];
    const note = ({ method, url, headers }) =>
      seen.push([method, url, headers["proxy-authorization"]].join(" ").trim());
    const server = createServer((request, response) => {
      note(request);
      const { method, headers } = request;
      const onward = httpRequest(url + new URL(request.url).search, { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      request.pipe(onward.on("error", () => response.destroy()));
    }).on("connect", (request, socket) => (note(request), onTunnel(socket)));
    return { address: await listening(server), seen };
  }

  test("is that of each call, and loopback goes direct", async () => {
    const { url } = await serve((_, response) => response.end("hi"));
    const { address, seen } = await proxyTo(url);
    const fire = served(posting("${TARGET}"));
    const HTTP_PROXY = `http://bob:pw@${address}`;
    expect(texts(await fire({ TARGET: "http://hooks.test/a", HTTP_PROXY }))).toEqual(["hi"]);
    for (const env of [{ HTTP_PROXY }, { all_proxy: address, NO_PROXY: "<-loopback>" }, {}])
      expect(await fire({ TARGET: url, ...env })).toMatchObject({ warnings: [] });
    expect(seen).toEqual([`POST http://hooks.test/a Basic ${btoa("bob:pw")}`, `POST ${url}`]);
  });

  test.each(["http", "sse"])("carries an MCP session over %s", async (type) => {
    const { address } = await proxyTo((await serve(remoteMcp(type).handle)).url);
    const box = configured(saysHi({ type, url: "http://mcp.test/hook" }));
    expect(texts(await box.fire("Stop", {}, { env: { http_proxy: address } }))).toEqual(["hi"]);
  });

  test("is asked for a tunnel to an HTTPS address", async () => {
    const { address, seen } = await proxyTo();
    const response = await posting("https://hooks.test/a").fire("Stop", {}, { env: { HTTPS_PROXY: address } });
    expect([seen, response.warnings[0].message]).toEqual([["CONNECT hooks.test:443"], expect.stringContaining("407")]);
  });

  test("that never opens the tunnel is left at the timeout", async () => {
    let hasLeft = false;
    const { address } = await proxyTo("", (socket) => socket.resume().on("end", () => (hasLeft = true)));
    expect(codes(await served(posting("https://hooks.test/a", 2))({ HTTPS_PROXY: address }))).toEqual(["timeout"]);
    await until(() => hasLeft);
  });

  test("may speak SOCKS", async () => {
    const { url } = await serve((request, response) => response.end(request.headers.host));
    const socks = createTcpServer(async (socket) => {
      for (const reply of [
        [5, 0],
        [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
      ]) {
        await once(socket, "data");
        socket.write(Buffer.from(reply));
      }
      socket.pipe(connect(new URL(url).port, "127.0.0.1").on("error", () => {})).pipe(socket);
    });
    const env = { ALL_PROXY: `socks5h://${await listening(socks)}` };
    expect(texts(await posting("http://hooks.test/a").fire("Stop", {}, { env }))).toEqual(["hooks.test"]);
  });

  test.each([
    ["http", "ECONNREFUSED, through the proxy in HTTP_PROXY"],
    ["ftp", "HTTP_PROXY is not the address"],
  ])("that fails is named without its password (%s)", async (scheme, cause) => {
    const { url, close } = await serve(() => {});
    await close();
    const env = { HTTP_PROXY: `${scheme}://bob:s3cret@${new URL(url).host}` };
    const [{ message }] = (await posting("http://hooks.test/a").fire("Stop", {}, { env })).warnings;
    expect(message).toContain(cause);
    expect(message).not.toContain("s3cret");
  });

  test.each([
    ["http://a.corp.test", "other.test, .corp.test", true],
    ["http://corp.test", "*.CORP.test", true],
    ["http://notcorp.test", "corp.test", false],
    ["https://corp.test", "corp.test:443", true],
    ["http://corp.test:81", "corp.test:80", false],
    ["http://10.1.2.3", "10.0.0.0/8", true],
    ["http://11.1.2.3", "10.0.0.0/8,11.0.0.0/,11.0.0.0/99", false],
    ["http://[fd00::1]:81", "[fd00::1]:81", true],
    ["http://corp.test", "*", true],
    ["http://corp.test", "", false],
    ["http://[::1]", "", true],
    ["http://app.localhost", "", true],
  ])("%s with NO_PROXY=%s goes direct: %s", (url, NO_PROXY, isDirect) => {
    expect(proxyFor(new URL(url), { ALL_PROXY: "proxy.test:1", NO_PROXY }) === undefined).toBe(isDirect);
  });
});
