import { deflateSync, gzipSync } from "node:zlib";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, test } from "vitest";
import { createServer } from "../../fixtures/servers/mcp.mjs";
import { serve } from "../support/loopback.js";
import { bash, codes, sandbox, texts } from "../support/sandbox.js";

const DENIAL = '{"decision":"deny","reason":"no"}';

/** For each handler, a config whose hook on `event` replies with the bytes, or with their text where it cannot. */
const HANDLERS = {
  command: (box, bytes, event, keys) => ({
    hooks: { [event]: { command: `cat ${box.write("reply", bytes)}`, ...keys } },
  }),
  async http(box, bytes, event, keys) {
    const { url } = await serve((request, response) => response.end(bytes));
    return { hooks: { [event]: { url, ...keys } } };
  },
  async mcp(box, bytes, event, keys) {
    const { url } = await serve(async (request, response) => {
      const transport = new StreamableHTTPServerTransport({});
      await createServer().connect(transport);
      await transport.handleRequest(request, response);
    });
    const mcp = { server: "s", tool: "say", arguments: { text: String(bytes) } };
    return { mcpServers: { s: { url } }, hooks: { [event]: { mcp, ...keys } } };
  },
  module(box, bytes, event, keys) {
    const text = JSON.stringify(String(bytes));
    const handler = `() => { try { return JSON.parse(${text}); } catch { return ${text}; } }`;
    const path = box.write("plugin.mjs", `export default (api) => api.on("${event}", ${handler});`);
    return { plugins: { entries: { p: { path, hooks: { [event]: keys } } } } };
  },
};

/** Returns what `pick` makes of the response, by handler. */
async function throughEach(bytes, event, keys, pick) {
  const results = Object.entries(HANDLERS).map(async ([name, configFor]) => {
    const box = sandbox();
    box.global(await configFor(box, bytes, event, { timeout: 40, ...keys }));
    return [name, pick(await box.fire(event, bash("ls")))];
  });
  return Object.fromEntries(await Promise.all(results));
}
const everywhere = (value) => Object.fromEntries(Object.keys(HANDLERS).map((name) => [name, value]));

test.each([
  ["nothing", "", "none", []],
  ["an empty object", "{}", "none", []],
  ["plain text", "Checked 3 rules", "none", []],
  ["an approval", '{"decision":"approve"}', "allow", []],
  ["a question", '{"hookSpecificOutput":{"permissionDecision":"ask"}}', "ask", []],
  ["a denial with a byte order mark and CRLF", `\uFEFF${DENIAL}\r\n`, "deny", []],
  ["a denial in Latin-1", Buffer.from('{"decision":"deny","reason":"né"}', "latin1"), "deny", []],
  ["a denial after an approval", `{"decision":"allow"}\n${DENIAL}`, "deny", ["noise"]],
  ["a denial after a greeting", 'Hello\n{\n  "decision": "deny"\n}\nBye', "deny", ["noise"]],
])("a guard that gives %s is understood", async (_, bytes, decision, warnings) => {
  const pick = (response) => [response.decision, codes(response)];
  expect(await throughEach(bytes, "PreToolUse", { critical: true }, pick)).toEqual(everywhere([decision, warnings]));
});

const outcome = (response) => [response.decision, codes(response), texts(response)];

test.each([
  '{"block":true}',
  '{"verdict":"reject"}',
  '{"error":"internal","message":"Try again"}',
  `[${DENIAL}]`,
  'Checking\n{"decision":"de',
  'Checking\n{"block":true}',
  "decision: deny",
  "DENIED: not on main",
  "false",
])("a guard that gives %j has failed", async (text) => {
  const expected = everywhere(["deny", ["malformed"], []]);
  expect(await throughEach(text, "PreToolUse", { critical: true }, outcome)).toEqual(expected);
});

test.each([
  ["cut off", '{\n  "decision": "deny",\n  "rea'],
  ["gzipped", gzipSync(DENIAL)],
  ["deflated", deflateSync(DENIAL)],
  ["in UTF-16", Buffer.from(`\uFEFF${DENIAL}`, "utf16le")],
  ["in big-endian UTF-16 without a mark", Buffer.from(DENIAL, "utf16le").swap16()],
])("a denial that is %s is a failure, and never context", async (_, bytes) => {
  expect(await throughEach(bytes, "UserPromptSubmit", {}, outcome)).toEqual(everywhere(["none", ["malformed"], []]));
});

test("a denial that is encoded twice denies, and is never context", async () => {
  const pick = (response) => [response.decision, texts(response)];
  const results = await throughEach(JSON.stringify(DENIAL), "UserPromptSubmit", { critical: true }, pick);
  expect(results).toEqual(everywhere(["deny", []]));
});

test("text with a stray byte is still context", async () => {
  const results = await throughEach(Buffer.from("A café", "latin1"), "UserPromptSubmit", {}, texts);
  expect(results).toEqual(everywhere(["A caf\uFFFD"]));
});

test.each(['new Error("no")', 'new Map([["decision", "deny"]])', "() => {}"])(
  "a guard in a module that returns %s has failed",
  async (value) => {
    const box = sandbox();
    const source = `export default (api) => api.on("PreToolUse", () => ${value}, { critical: true, timeout: 40 });`;
    box.global({ plugins: { entries: { p: { path: box.write("plugin.mjs", source) } } } });
    expect(outcome(await box.fire("PreToolUse", bash("ls")))).toEqual(["deny", ["malformed"], []]);
  },
);
