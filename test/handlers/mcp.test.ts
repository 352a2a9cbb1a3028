import { join } from "node:path";
import { json } from "node:stream/consumers";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { createServer } from "../../fixtures/servers/mcp.mjs";
import { serve } from "../support/loopback.js";
import { bash, codes, isAlive, NODE, ROOT, sandbox, texts, THROUGH_SERVER, until } from "../support/sandbox.js";

const MEMORY = join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js");
const FIXTURE = join(ROOT, "fixtures/servers/mcp.mjs");
const ENTITY = { type: "entity", name: "billing", entityType: "service", observations: ["Runs at night"] };

const parts = (...texts) => texts.map((text) => ({ type: "text", text }));

function call(box, server, tool, input, hook = {}, options = {}) {
  const mcp = { server: "s", tool, arguments: input };
  box.global({ mcpServers: { s: server }, hooks: { PreToolUse: { mcp, timeout: 40, ...hook } } });
  return box.fire("PreToolUse", { ...bash("billing"), step: 3 }, options);
}

/** A resident server keeps its MCP servers until it stops. */
async function endWarm(box) {
  if (!THROUGH_SERVER) return;
  const servers = box.servers();
  await box.run(["serve", "stop"]);
  await until(() => !servers.some(isAlive));
}

describe("over stdio", () => {
  const fixture = { command: NODE, args: [FIXTURE] };
  const allEnded = (box) => until(() => !box.read("pids").split(" ").some(isAlive));

  test("the memory server's result is context", async () => {
    const box = sandbox();
    const env = { MEMORY_FILE_PATH: box.write("memory.jsonl", JSON.stringify(ENTITY)) };
    const response = await call(box, { command: NODE, args: [MEMORY], env }, "search_nodes", {
      query: "{{tool_input.command}}",
    });
    expect(response).toMatchObject({ warnings: [], hooks: [{ id: "search_nodes", status: "ok" }] });
    expect(texts(response)[0]).toContain("Runs at night");
  });

  test("arguments keep their types, and no process is left", async () => {
    const box = sandbox();
    const input = {
      a: "{{step}}",
      b: ["{{ tool_input }}"],
      c: "run {{tool_input.command}}{{prompt}}",
      d: "{{prompt}}",
    };
    const response = await call(box, fixture, "echo", input);
    expect(JSON.parse(texts(response)[0])).toEqual({ a: 3, b: [{ command: "billing" }], c: "run billing" });
    await endWarm(box);
    await allEnded(box);
  });

  test.each([
    ["exit", /exited with code 7.*out of memory/],
    ["flood", /more than 16 MiB/],
  ])("a tool that does %s fails", async (tool, message) => {
    const box = sandbox();
    expect((await call(box, fixture, tool, {})).warnings[0].message).toMatch(message);
    await allEnded(box);
  });

  test("a server that never answers is ended with all that it started", async () => {
    const box = sandbox();
    const server = { command: "sh", args: ["-c", "trap '' TERM; sleep 300 & echo $$ $! > pids; wait"] };
    expect(codes(await call(box, server, "any", {}, { timeout: 2 }))).toEqual(["timeout"]);
    await allEnded(box);
  });

  const handWritten = (behaviour) => ({
    command: NODE,
    args: [join(ROOT, "fixtures/servers/hand-written.mjs"), behaviour],
  });

  test("a reply that holds U+2028 and U+2029 is one line", async () => {
    expect(texts(await call(sandbox(), handWritten("separators"), "any", {}))).toEqual(["a\u2028b\u2029c"]);
  });

  test("a server can save its work after its stdin closes", async () => {
    const box = sandbox();
    expect(texts(await call(box, handWritten("saves"), "any", {}))).toEqual(["done"]);
    await endWarm(box);
    expect(box.exists("saved")).toBe(true);
  });

  test.each([
    ["closes", /closed its stdout/],
    ["garbles", /does not parse/],
  ])("a server that %s its stdout and lives on is not waited for", async (behaviour, cause) => {
    expect((await call(sandbox(), handWritten(behaviour), "any", {})).warnings[0].message).toMatch(cause);
  });

  test("a program that is not there is named", async () => {
    const response = await call(sandbox(), { command: "no-such-server" }, "any", {}, { critical: true });
    expect(response).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining("no-such-server was not found"),
    });
  });
});

describe("over streamable HTTP", () => {
  async function fixture() {
    return serve(async (request, response) => {
      const transport = new StreamableHTTPServerTransport({});
      await createServer().connect(transport);
      await transport.handleRequest(request, response);
    });
  }

  test("the memory server answers, gets the headers, and has its session closed", async () => {
    const box = sandbox();
    const env = { MEMORY_FILE_PATH: box.write("memory.jsonl", JSON.stringify(ENTITY)) };
    const back = new StdioClientTransport({ command: NODE, args: [MEMORY], env, stderr: "ignore" });
    const front = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "one" });
    front.onmessage = (message) => back.send(message);
    back.onmessage = (message) => front.send(message);
    onTestFinished(() => back.close());
    await back.start();
    const seen = new Set();
    const { url } = await serve((request, response) => {
      seen.add(`${request.method} ${request.headers.authorization}`);
      void front.handleRequest(request, response);
    });
    const server = { type: "http", url, headers: { Authorization: "Bearer ${TOKEN}" } };
    const response = await call(box, server, "search_nodes", { query: "billing" }, {}, { env: { TOKEN: "t" } });
    expect(texts(response)[0]).toContain("Runs at night");
    await endWarm(box);
    expect([...seen]).toEqual(expect.arrayContaining(["POST Bearer t", "DELETE Bearer t"]));
  });

  test.each([
    ["say", { text: '{"decision":"deny","reason":"no"}' }, {}, { decision: "deny", reason: "no" }],
    ["structured", { decision: "ask" }, {}, { decision: "ask" }],
    ["structured", { data: [1] }, {}, { context: [{ text: '{"data":[1]}' }] }],
    ["say", { text: '{"decision":"allow"}' }, { output: "context" }, { decision: "none", context: [{ hook: "say" }] }],
    ["say", { text: '{"deci' }, { critical: true }, { decision: "deny", warnings: [{ code: "malformed" }] }],
    ["result", { content: parts('{"decision":"allow"}', '{"decision":"deny"}') }, {}, { decision: "deny" }],
    ["result", { content: parts('{"decision":"allow"}', '{\n"decision":"de') }, {}, { decision: "none", context: [] }],
    ["result", { content: parts("{}"), structuredContent: { decision: "deny" } }, {}, { decision: "deny" }],
    ["result", { content: parts('{"decision":"deny"}'), isError: true }, {}, { decision: "deny" }],
    ["result", { content: parts("{}"), structuredContent: { result: "{}" } }, { critical: true }, { decision: "none" }],
    [
      "result",
      { content: [{ type: "image", data: "", mimeType: "image/png" }] },
      { critical: true },
      { decision: "deny" },
    ],
    ["say", { text: '{"a":1}\n{"a":2}' }, {}, { context: [{ text: '{"a":1}\n{"a":2}' }] }],
    ["refuse", { text: "why" }, {}, { warnings: [{ code: "service", message: expect.stringContaining("no: why") }] }],
    ["unknown", {}, {}, { warnings: [{ code: "service" }] }],
    ["flood", {}, {}, { warnings: [{ code: "oversized" }] }],
    ["hang", {}, { timeout: 2 }, { warnings: [{ code: "timeout" }] }],
  ])("%s %j with %j", async (tool, input, hook, expected) => {
    const { url } = await fixture();
    expect(await call(sandbox(), { url }, tool, input, hook)).toMatchObject(expected);
  });

  test("a password in the address is sent as a header, and is never shown", async () => {
    const seen = new Set();
    const { url } = await serve((request, response) => {
      const login = atob(request.headers.authorization.replace("Basic ", ""));
      seen.add(`${request.url} ${login}`);
      response.writeHead(401).end(`bad ${login}`);
    });
    const box = sandbox();
    const server = { url: `${url.replace("//", "//bob:s3cret%40@")}?host=\${HOOKRUN_HOST}` };
    box.global({ mcpServers: { s: server }, hooks: { Stop: { mcp: { server: "s", tool: "any" }, timeout: 40 } } });
    expect((await box.fire("Stop", { host: "a&b" })).warnings[0].message).toContain("bad bob:***");
    expect([...seen]).toEqual(["/hook?host=a%26b bob:s3cret@"]);
    for (const args of [["list"], ["list", "--json"], ["explain", "Stop"], ["doctor"], ["logs", "--json"]])
      expect(JSON.stringify(await box.run(args))).not.toContain("s3cret");
  });

  /** A server that answers the handshake, and leaves the stream of the tool call to `stream`. */
  async function streaming(stream, resume = (response) => response.writeHead(405).end()) {
    let callId;
    return serve(async (request, response) => {
      const open = () => response.writeHead(200, { "content-type": "text/event-stream" });
      const event = (id, result) => `data: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`;
      if (request.headers["last-event-id"])
        return resume(response, () => open().end(event(callId, { content: [{ type: "text", text: "late" }] })));
      if (request.method !== "POST") return response.writeHead(405).end();
      const { id, method, params } = await json(request);
      if (id === undefined) return response.writeHead(202).end();
      callId = id;
      if (method === "tools/call") return stream(open());
      const serverInfo = { name: "s", version: "1" };
      open().end(event(id, { protocolVersion: params.protocolVersion, capabilities: {}, serverInfo }));
    });
  }
  const endToResume = (stream) => stream.end("id: 1\nretry: 10\ndata:\n\n");

  test.each([
    ["is cut", (stream) => stream.write('data: {"jsonrpc"', () => stream.destroy())],
    ["ends early", (stream) => stream.end(": nothing\n\n")],
    ["cannot be resumed", endToResume],
  ])("a stream that %s is not waited for", async (_, stream) => {
    const { url } = await streaming(stream);
    expect((await call(sandbox(), { url }, "any", {})).warnings[0].message).toContain("ended without a response");
  });

  test("a stream that the server ends on purpose is resumed", async () => {
    const { url } = await streaming(endToResume, (_, answer) => answer());
    expect(texts(await call(sandbox(), { url }, "any", {}))).toEqual(["late"]);
  });

  test("a redirect is not followed", async () => {
    const paths = [];
    const { url } = await serve((request, response) => {
      paths.push(request.url);
      response.writeHead(307, { location: "/elsewhere" }).end();
    });
    expect((await call(sandbox(), { url }, "any", {})).warnings[0].message).toContain("HTTP 307");
    expect(paths).toEqual(["/hook"]);
  });

  test("a workspace may call a global server", async () => {
    const box = sandbox();
    box.global({ mcpServers: { s: { url: (await fixture()).url } } });
    await box.workspace({
      hooks: { Stop: { mcp: { server: "s", tool: "say", arguments: { text: "hi" } }, timeout: 40 } },
    });
    expect(texts(await box.fire("Stop"))).toEqual(["hi"]);
  });
});

test("trust binds the script of a server", async () => {
  const box = sandbox();
  box.write("server.sh", "true");
  const hook = { mcp: { server: "s", tool: "judge" }, critical: true };
  await box.workspace({ mcpServers: { s: { command: "sh", args: ["server.sh"] } }, hooks: { PreToolUse: hook } });
  box.write("server.sh", "touch ran");
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({
    decision: "deny",
    warnings: [{ code: "script-changed" }],
  });
  expect(box.exists("ran")).toBe(false);
});

test.each([
  ["mcp: { server: typo, tool: t }", /no valid server "typo".*one of: s/],
  ["mcp: { server: s }", /mcp.tool is missing/],
  ["mcp: { server: s, tool: t, arguments: { q: {{prompt}} } }", /without quotes/],
])("%s is reported, and a critical one denies", async (mcp, message) => {
  const box = sandbox();
  box.global(`mcpServers: { s: { command: x } }\nhooks:\n  PreToolUse:\n    critical: true\n    ${mcp}\n`);
  expect(await box.run(["validate"])).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(message) });
  expect(await box.fire("PreToolUse", bash("ls"))).toMatchObject({ decision: "deny" });
});
